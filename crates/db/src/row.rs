//! Reading the rows that a statement returns.

use sqlx::postgres::{PgHasArrayType, PgRow};
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Decode, Postgres, Row as _, Sqlite, Type};
use uuid::Uuid;

use crate::{Error, Result};

pub enum Row {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

/// Anything that sqlx can read in both dialects.
pub trait Column: for<'a> Decode<'a, Postgres> + for<'a> Decode<'a, Sqlite> + Type<Postgres> + Type<Sqlite> {}

impl<T: for<'a> Decode<'a, Postgres> + for<'a> Decode<'a, Sqlite> + Type<Postgres> + Type<Sqlite>> Column for T {}

impl Row {
    /// A column by its name, or by its position from 0.
    pub fn get<T: Column>(&self, column: impl ColumnIndex<PgRow> + ColumnIndex<SqliteRow>) -> Result<T> {
        Ok(match self {
            Self::Postgres(row) => row.try_get(column)?,
            Self::Sqlite(row) => row.try_get(column)?,
        })
    }

    /// A column that holds an array, which only Postgres has.
    pub fn array<T: Column + PgHasArrayType>(&self, column: usize) -> Result<Vec<T>> {
        match self {
            Self::Postgres(row) => Ok(row.try_get(column)?),
            Self::Sqlite(_) => Err(Error::needs_postgres()),
        }
    }
}

/// A single value, a tuple of the columns in order, or a struct named in [`from_row!`](crate::from_row).
pub trait FromRow: Sized {
    fn from_row(row: &Row) -> Result<Self>;
}

/// Implements [`FromRow`] for a struct whose fields are named as the columns are.
#[macro_export]
macro_rules! from_row {
    ($name:ident: $($field:ident),+) => {
        impl $crate::FromRow for $name {
            fn from_row(row: &$crate::Row) -> $crate::Result<Self> {
                Ok(Self { $($field: row.get(stringify!($field))?),+ })
            }
        }
    };
}

macro_rules! single_values {
    ($($value:ty),+) => {$(
        impl FromRow for $value {
            fn from_row(row: &Row) -> Result<Self> {
                row.get(0)
            }
        }
    )+};
}

single_values!(bool, i32, i64, Option<i64>, String, Option<String>, Uuid, Vec<u8>);

/// Implements [`FromRow`] for the tuple of these types, and for every shorter one down to pairs.
macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Column, $($rest: Column),+> FromRow for ($first, $($rest),+) {
            fn from_row(row: &Row) -> Result<Self> {
                let mut position = 0;
                Ok((row.get(position)?, $({
                    position += 1;
                    row.get::<$rest>(position)?
                }),+))
            }
        }
        tuples!($($rest)+);
    };
}

tuples!(A B C D E F G H I J K L M N);
