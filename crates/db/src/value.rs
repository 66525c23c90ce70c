//! Values that are bound to a statement. sqlx's own `Any` driver does not fit, since it has no UUIDs or arrays.

use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgHasArrayType};
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments, Encode, Postgres, Sqlite, Type};

use crate::Error;
use crate::postgres::Column;

/// Anything that sqlx can bind in both dialects.
pub trait Value: Sync {
    fn bind_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError>;
    fn bind_to_sqlite(&self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError>;
    fn add_to(&self, column: &mut Column);
}

impl<'a, T> Value for T
where
    T: Encode<'a, Postgres> + Encode<'a, Sqlite> + Type<Postgres> + Type<Sqlite> + PgHasArrayType + Sync,
{
    fn bind_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError> {
        arguments.add(self)
    }

    fn bind_to_sqlite(&self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError> {
        arguments.add(self)
    }

    fn add_to(&self, column: &mut Column) {
        column.push(self);
    }
}

/// An array, which only Postgres has.
pub struct Array<T>(pub Vec<T>);

impl<T> Array<T> {
    /// One column of `rows`, for `unnest`.
    pub fn of<R>(rows: impl IntoIterator<Item = R>, value: impl Fn(R) -> T) -> Self {
        Self(rows.into_iter().map(value).collect())
    }
}

impl<'a, T: Encode<'a, Postgres> + Type<Postgres> + PgHasArrayType + Sync> Value for Array<T> {
    fn bind_to_postgres(&self, arguments: &mut PgArguments) -> Result<(), BoxDynError> {
        arguments.add(&self.0)
    }

    fn bind_to_sqlite(&self, _: &mut SqliteArguments) -> Result<(), BoxDynError> {
        Err(Error::needs_postgres().into())
    }

    fn add_to(&self, column: &mut Column) {
        column.refuse("a column cannot hold arrays");
    }
}
