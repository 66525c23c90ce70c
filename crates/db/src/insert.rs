//! One statement that inserts many rows.

use crate::postgres::Column;
use crate::{Dialect, Query, Result, Value};

/// Postgres gets an array for each column, since parsing a long list of values costs it more than storing them.
#[must_use]
pub struct Insert<'a> {
    query: Query<'a>,
    columns: Vec<Column>,
    is_empty: bool,
}

impl<'a> Insert<'a> {
    pub(crate) fn new(query: Query<'a>) -> Self {
        // In SQLite each number of rows is another text, and those would push useful statements out of the cache.
        let query = if query.dialect() == Dialect::Sqlite { query.uncached() } else { query };
        Self { query, columns: Vec::new(), is_empty: true }
    }

    /// Each row must have values of the same types.
    pub fn row(&mut self, values: &[&dyn Value]) {
        let is_first = std::mem::take(&mut self.is_empty);
        if self.query.dialect() == Dialect::Postgres {
            if is_first {
                self.columns.resize_with(values.len(), Column::default);
            } else if values.len() != self.columns.len() {
                self.columns.iter_mut().for_each(|column| column.refuse("the rows differ in length"));
            }
            return values.iter().zip(&mut self.columns).for_each(|(value, column)| value.add_to(column));
        }
        self.query.push(if is_first { " VALUES (" } else { ", (" }, &[]);
        for (index, value) in values.iter().enumerate() {
            self.query.push(if index == 0 { "?" } else { ", ?" }, &[*value]);
        }
        self.query.push(")", &[]);
    }

    /// Does nothing if there is no row.
    pub async fn execute(self) -> Result<()> {
        self.execute_with("").await
    }

    /// As [`Insert::execute`], with an `ON CONFLICT` clause.
    pub async fn execute_with(mut self, on_conflict: &'static str) -> Result<()> {
        if self.is_empty {
            return Ok(());
        }
        for (index, column) in std::mem::take(&mut self.columns).iter().enumerate() {
            self.query.push(if index == 0 { " SELECT " } else { ", " }, &[]).push_unnest(column);
        }
        self.query.push(" ", &[]).push(on_conflict, &[]);
        self.query.execute().await.map(drop)
    }
}
