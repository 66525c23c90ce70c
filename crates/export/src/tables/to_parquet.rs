//! Rows as Parquet: flat, every column nullable, compressed with Snappy.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{Column, Getter, Kind};
use super::facts::Row;

/// A row group ends at whichever comes first.
const GROUP_ROWS: usize = 65_536;
const GROUP_TEXT_BYTES: usize = 16 << 20;

/// One column of the row group in progress. Only the values of its own kind are used.
#[derive(Default)]
struct Buffer {
    /// 1 for each row with a value, and 0 for a null.
    levels: Vec<i16>,
    texts: Vec<ByteArray>,
    integers: Vec<i64>,
    reals: Vec<f64>,
    booleans: Vec<bool>,
}

pub(super) struct ParquetSink<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    columns: Vec<(Column, Buffer)>,
    rows: usize,
    text_bytes: usize,
}

impl<W: Write + Send> ParquetSink<W> {
    pub fn new(out: W, columns: &'static [Column]) -> io::Result<Self> {
        let fields: String = columns.iter().map(field).collect();
        let schema = parse_message_type(&format!("message qipan {{ {fields} }}"))?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .build();
        let writer = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))?;
        let columns = columns.iter().map(|column| (*column, Buffer::default())).collect();
        Ok(Self { writer, columns, rows: 0, text_bytes: 0 })
    }

    pub fn write(&mut self, row: &Row<'_>) -> io::Result<()> {
        for (column, buffer) in &mut self.columns {
            let pushed = match column.get {
                Getter::Text(get) => get(row).map(|text| {
                    // Most text repeats the row before, and a clone shares its bytes.
                    let repeated = buffer.texts.last().filter(|last| last.data() == text.as_bytes()).cloned();
                    self.text_bytes += if repeated.is_some() { 0 } else { text.len() };
                    buffer.texts.push(repeated.unwrap_or_else(|| text.as_ref().into()));
                }),
                Getter::Integer(get) | Getter::Time(get) => get(row).map(|value| buffer.integers.push(value)),
                Getter::Real(get) => get(row).map(|value| buffer.reals.push(value)),
                Getter::Boolean(get) => get(row).map(|value| buffer.booleans.push(value)),
            };
            buffer.levels.push(pushed.is_some().into());
        }
        self.rows += 1;
        if self.rows >= GROUP_ROWS || self.text_bytes >= GROUP_TEXT_BYTES {
            self.end_group()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.rows > 0 {
            self.end_group()?;
        }
        Ok(self.writer.into_inner()?)
    }

    fn end_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (column, buffer) in &mut self.columns {
            let Some(out) = group.next_column()? else { break };
            match column.kind() {
                Kind::Text => drain::<ByteArrayType>(out, &mut buffer.texts, &buffer.levels)?,
                Kind::Integer | Kind::Time => drain::<Int64Type>(out, &mut buffer.integers, &buffer.levels)?,
                Kind::Real => drain::<DoubleType>(out, &mut buffer.reals, &buffer.levels)?,
                Kind::Boolean => drain::<BoolType>(out, &mut buffer.booleans, &buffer.levels)?,
            }
            buffer.levels.clear();
        }
        (self.rows, self.text_bytes) = (0, 0);
        group.close().map(drop)
    }
}

fn drain<T: DataType>(mut out: SerializedColumnWriter<'_>, values: &mut Vec<T::T>, levels: &[i16]) -> Result<()> {
    out.typed::<T>().write_batch(values, Some(levels), None)?;
    values.clear();
    out.close()
}

fn field(column: &Column) -> String {
    let (physical, logical) = match column.kind() {
        Kind::Text => ("binary", "(STRING)"),
        Kind::Integer => ("int64", ""),
        Kind::Real => ("double", ""),
        Kind::Boolean => ("boolean", ""),
        Kind::Time => ("int64", "(TIMESTAMP(MILLIS,true))"),
    };
    format!("optional {physical} {} {logical}; ", column.name)
}
