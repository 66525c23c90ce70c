//! Connections to Postgres that survive a failover, a pooler in transaction mode and a server that hangs.
//!
//! No setting or lock outlives its transaction, since behind a pooler the next one may run on another connection.

mod column;
mod connection;
mod monitor;
mod pool;
mod route;
mod servers;
mod standby;
mod tls;
mod url;

pub(crate) use column::Column;
pub(crate) use connection::{BEGIN, Connection};
pub(crate) use monitor::TIME_LIMITED;
pub(crate) use pool::{Pool, Share};
pub(crate) use route::Route;
pub(crate) use standby::Standby;
pub use url::Access;
