//! Takes games out of a Parquet file that was exported earlier, whatever columns it has after its `game_id`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};

use super::to_parquet::properties;

pub struct ParquetTable(SerializedFileReader<File>);

impl ParquetTable {
    pub fn open(file: File) -> io::Result<Self> {
        Ok(Self(SerializedFileReader::new(file)?))
    }

    pub fn holds_any(&self, game_ids: &BTreeSet<String>) -> io::Result<bool> {
        for (index, group) in self.0.metadata().row_groups().iter().enumerate() {
            // Ids begin with a time, so most groups are passed over by their least and greatest.
            let statistics = group.columns().first().and_then(|column| column.statistics());
            let ends = statistics.and_then(|it| it.min_bytes_opt().zip(it.max_bytes_opt()));
            let is_apart = |(least, most): (&[u8], &[u8])| {
                let next = game_ids.range(String::from_utf8_lossy(least).into_owned()..).next();
                next.is_none_or(|id| id.as_bytes() > most)
            };
            if !ends.is_some_and(is_apart) && kept_rows(&*self.0.get_row_group(index)?, game_ids)?.contains(&false) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Copies the rows of every other game, a row group at a time.
    pub fn copy_without<W: Write + Send>(&self, game_ids: &BTreeSet<String>, out: W) -> io::Result<W> {
        let schema = self.0.metadata().file_metadata().schema_descr().root_schema_ptr();
        let mut writer = SerializedFileWriter::new(out, schema, Arc::new(properties().build()))?;
        for index in 0..self.0.num_row_groups() {
            let from = self.0.get_row_group(index)?;
            let kept = kept_rows(&*from, game_ids)?;
            if !kept.contains(&true) {
                continue;
            }
            let mut group = writer.next_row_group()?;
            for column in 0..from.num_columns() {
                let Some(out) = group.next_column()? else { break };
                match from.get_column_reader(column)? {
                    ColumnReader::BoolColumnReader(reader) => copy(reader, &kept, out)?,
                    ColumnReader::Int64ColumnReader(reader) => copy(reader, &kept, out)?,
                    ColumnReader::DoubleColumnReader(reader) => copy(reader, &kept, out)?,
                    ColumnReader::ByteArrayColumnReader(reader) => copy(reader, &kept, out)?,
                    _ => return Err(not_an_export().into()),
                }
            }
            group.close()?;
        }
        Ok(writer.into_inner()?)
    }
}

fn not_an_export() -> ParquetError {
    ParquetError::General("its columns are not those of an export".to_owned())
}

/// For each row, whether its game is none of these.
fn kept_rows(group: &dyn RowGroupReader, game_ids: &BTreeSet<String>) -> Result<Vec<bool>> {
    let first = group.metadata().columns().first().filter(|column| column.column_descr().name() == "game_id");
    let Some(ColumnReader::ByteArrayColumnReader(mut reader)) =
        first.map(|_| group.get_column_reader(0)).transpose()?
    else {
        return Err(not_an_export());
    };
    let (rows, mut ids) = (group.metadata().num_rows() as usize, Vec::new());
    reader.read_records(rows, Some(&mut Vec::new()), None, &mut ids)?;
    if ids.len() != rows {
        return Err(not_an_export());
    }
    ids.iter().map(|id| Ok(!game_ids.contains(id.as_utf8()?))).collect()
}

fn copy<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    kept: &[bool],
    mut out: SerializedColumnWriter<'_>,
) -> Result<()> {
    let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for run in kept.chunk_by(PartialEq::eq) {
        if run[0] {
            reader.read_records(run.len(), Some(&mut definitions), Some(&mut repetitions), &mut values)?;
        } else {
            reader.skip_records(run.len())?;
        }
    }
    let repetitions = Some(repetitions.as_slice()).filter(|levels| !levels.is_empty());
    out.typed::<T>().write_batch(&values, Some(&definitions), repetitions)?;
    out.close()
}
