//! Postgres or SQLite behind one small API. It knows no table and no domain type.
//!
//! ```text
//! let name: Option<String> = db.read("SELECT name FROM t WHERE id = $1", &[&id]).optional().await?;
//!
//! let mut transaction = db.begin().await?;
//! transaction.query("DELETE FROM t WHERE id {IN $1}", &[&packed(ids)]).execute().await?;
//! transaction.commit().await?;
//! ```
//!
//! A statement is written once for both dialects; [`Query`] lists the few clauses that differ. Every statement and
//! transaction has a time limit. After any error, a write may or may not have been committed.

mod error;
mod ids;
mod liveness;
mod pool;
mod query;
mod roles;
mod row;
mod schema;
mod transaction;
mod value;

pub use error::{Error, Result};
pub use ids::{packed, time_of, unpacked};
pub use liveness::{PinnedConnection, in_time};
pub use pool::{Db, Dialect};
pub use query::{Insert, Query};
pub use roles::{Grants, Role, RolePrefix};
pub use row::{FromRow, Row};
pub use schema::CHECK_SCHEMA;
pub use transaction::Transaction;
pub use value::{Array, Value};
