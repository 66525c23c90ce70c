//! Postgres or SQLite behind one small API. It knows no table and no domain type.
//!
//! ~~~text
//! let name: Option<String> = db.read("SELECT name FROM t WHERE id = $1", &[&id]).optional().await?;
//!
//! let mut transaction = db.begin().await?;
//! transaction.query("DELETE FROM t WHERE id {IN $1}", &[&packed(ids)]).execute().await?;
//! transaction.commit().await?;
//! ~~~
//!
//! A statement is written once for both dialects; [`Query`] lists the few clauses that differ. Every statement and
//! transaction has a time limit. After any error, a write may or may not have been committed.

mod db;
mod dialect;
mod error;
mod ids;
mod insert;
mod postgres;
mod query;
mod roles;
mod row;
mod schema;
mod time_limit;
mod timeline;
mod transaction;
mod value;

pub use db::Db;
pub use dialect::{Dialect, listed};
pub use error::{Error, Result};
pub use ids::{first_id_of, packed, time_of, unpacked};
pub use insert::Insert;
pub use postgres::Access;
pub use query::Query;
pub use roles::{Grants, Role, RolePrefix};
pub use row::{FromRow, Row};
pub use schema::{CHECK_SCHEMA, begin_change};
pub use timeline::{LatestTimeline, Timeline};
pub use transaction::Transaction;
pub use value::{Array, Value};
