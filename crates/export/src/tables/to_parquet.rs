//! Rows as Parquet: every column nullable, compressed with Snappy. A second thread encodes each full row group.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::ColumnPath;

use super::columns::{Column, Getter, Kind};
use super::facts::Row;

/// A row group ends at whichever comes first.
const GROUP_ROWS: usize = 65_536;
const GROUP_TEXT_BYTES: usize = 16 << 20;

/// One column of the row group in progress. Only the values of its own kind are used.
#[derive(Default)]
struct Buffer {
    /// 0 for a null, 1 for a value or an empty list, and 2 for an item of a list.
    definitions: Vec<i16>,
    /// In a column of lists: 0 where a row begins, and 1 for its further items.
    repetitions: Vec<i16>,
    /// The texts end to end, and where each ends.
    text: Vec<u8>,
    text_ends: Vec<u32>,
    integers: Vec<i64>,
    reals: Vec<f64>,
    booleans: Vec<bool>,
}

impl Buffer {
    fn push(&mut self, column: &Column, row: &Row<'_>) {
        let pushed = match column.get {
            Getter::Text(get) => get(row).map(|text| self.push_text(&text)),
            Getter::Integer(get) | Getter::Time(get) => get(row).map(|value| self.integers.push(value)),
            Getter::Real(get) => get(row).map(|value| self.reals.push(value)),
            Getter::Boolean(get) => get(row).map(|value| self.booleans.push(value)),
            Getter::Integers(get) => {
                let length = get(row).inspect(|list| self.integers.extend(list)).map(|list| list.len());
                return self.push_list_levels(length);
            }
            Getter::Texts(get) => {
                let length = get(row).inspect(|list| list.iter().for_each(|text| self.push_text(text))).map(<[_]>::len);
                return self.push_list_levels(length);
            }
        };
        self.definitions.push(pushed.is_some().into());
    }

    fn push_text(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
        self.text_ends.push(self.text.len() as u32);
    }

    fn push_list_levels(&mut self, length: Option<usize>) {
        self.repetitions.push(0);
        match length {
            None | Some(0) => self.definitions.push(length.is_some().into()),
            Some(length) => {
                self.definitions.extend(std::iter::repeat_n(2, length));
                self.repetitions.extend(std::iter::repeat_n(1, length - 1));
            }
        }
    }

    fn write(mut self, kind: Kind, out: SerializedColumnWriter<'_>) -> Result<()> {
        match kind {
            Kind::Text | Kind::Texts => {
                let (text, mut start) = (Bytes::from(std::mem::take(&mut self.text)), 0);
                let cut = |end: &u32| {
                    ByteArray::from(text.slice(std::mem::replace(&mut start, *end as usize)..*end as usize))
                };
                self.write_values::<ByteArrayType>(&self.text_ends.iter().map(cut).collect::<Vec<_>>(), out)
            }
            Kind::Integer | Kind::Time | Kind::Integers => self.write_values::<Int64Type>(&self.integers, out),
            Kind::Real => self.write_values::<DoubleType>(&self.reals, out),
            Kind::Boolean => self.write_values::<BoolType>(&self.booleans, out),
        }
    }

    fn write_values<T: DataType>(&self, values: &[T::T], mut out: SerializedColumnWriter<'_>) -> Result<()> {
        let repetitions = Some(self.repetitions.as_slice()).filter(|levels| !levels.is_empty());
        out.typed::<T>().write_batch(values, Some(&self.definitions), repetitions)?;
        out.close()
    }
}

pub(super) struct ParquetSink<W> {
    columns: Vec<(Column, Buffer)>,
    rows: usize,
    groups: SyncSender<Vec<(Kind, Buffer)>>,
    /// `None` once its failure has been reported.
    encoder: Option<JoinHandle<Result<W>>>,
}

pub(super) fn properties() -> WriterPropertiesBuilder {
    WriterProperties::builder().set_compression(Compression::SNAPPY).set_statistics_enabled(EnabledStatistics::Chunk)
}

impl<W: Write + Send + 'static> ParquetSink<W> {
    pub fn new(out: W, columns: Vec<Column>) -> io::Result<Self> {
        let fields: String = columns.iter().map(field).collect();
        let schema = parse_message_type(&format!("message qipan {{ {fields} }}"))?;
        let mut properties = properties();
        for column in &columns {
            if column.is_bulky {
                properties = properties
                    .set_column_dictionary_enabled(column.name.into(), false)
                    .set_column_statistics_enabled(column.name.into(), EnabledStatistics::None);
            } else if column.kind() == Kind::Texts {
                let items = ColumnPath::new([column.name, "list", "element"].map(String::from).into());
                properties = properties.set_column_statistics_enabled(items, EnabledStatistics::None);
            }
        }
        let mut writer = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))?;
        let (groups, full_groups) = sync_channel::<Vec<(Kind, Buffer)>>(0);
        let encoder = std::thread::Builder::new().name("parquet".to_owned()).spawn(move || {
            for buffers in full_groups {
                let mut group = writer.next_row_group()?;
                for (kind, buffer) in buffers {
                    let Some(out) = group.next_column()? else { break };
                    buffer.write(kind, out)?;
                }
                group.close()?;
            }
            writer.into_inner()
        })?;
        let columns = columns.into_iter().map(|column| (column, Buffer::default())).collect();
        Ok(Self { columns, rows: 0, groups, encoder: Some(encoder) })
    }

    pub fn write(&mut self, row: &Row<'_>) -> io::Result<()> {
        self.columns.iter_mut().for_each(|(column, buffer)| buffer.push(column, row));
        self.rows += 1;
        // An item of a list takes more room while it is being encoded than its text does.
        let size = |(_, buffer): &(Column, Buffer)| buffer.text.len() + 8 * buffer.repetitions.len();
        if self.rows >= GROUP_ROWS || self.columns.iter().map(size).sum::<usize>() >= GROUP_TEXT_BYTES {
            self.end_group()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.rows > 0 {
            self.end_group()?;
        }
        drop(self.groups);
        join(self.encoder)
    }

    fn end_group(&mut self) -> io::Result<()> {
        self.rows = 0;
        let buffers = self.columns.iter_mut().map(|(column, buffer)| (column.kind(), std::mem::take(buffer)));
        // The encoder stops early only if it fails.
        self.groups.send(buffers.collect()).or_else(|_| join(self.encoder.take()).map(drop))
    }
}

fn join<W>(encoder: Option<JoinHandle<Result<W>>>) -> io::Result<W> {
    let failed = || io::Error::other("the Parquet encoder has failed");
    Ok(encoder.ok_or_else(failed)?.join().map_err(|_| failed())??)
}

fn field(column: &Column) -> String {
    let name = column.name;
    let list = |item| format!("optional group {name} (LIST) {{ repeated group list {{ required {item}; }} }} ");
    let (physical, logical) = match column.kind() {
        Kind::Text => ("binary", "(STRING)"),
        Kind::Integer => ("int64", ""),
        Kind::Real => ("double", ""),
        Kind::Boolean => ("boolean", ""),
        Kind::Time => ("int64", "(TIMESTAMP(MILLIS,true))"),
        Kind::Integers => return list("int64 element"),
        Kind::Texts => return list("binary element (STRING)"),
    };
    format!("optional {physical} {name} {logical}; ")
}
