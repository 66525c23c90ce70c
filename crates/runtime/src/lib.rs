//! What every service needs: time, tokens, health, telemetry, a server and an orderly end.

mod caller;
mod clock;
mod denylist;
mod health;
mod lifecycle;
mod platform;
mod server;
mod streams;
pub mod telemetry;
mod tokens;
pub mod trace;

use std::time::Duration;

pub use caller::{Caller, Credential, MAX_TOKEN_LIFE, Role};
pub use clock::Clock;
pub use denylist::banned;
pub use health::Health;
pub use lifecycle::Lifecycle;
pub use platform::Platform;
pub use server::{Exposure, Front, Handler, NOT_HANDLED, plain_response, serve};
pub use tokens::{Secret, SecretError, Tokens};

/// How often a service that a move needs records that it is up. A verdict on time waits for the next of these.
pub const HEARTBEAT: Duration = Duration::from_millis(200);
/// How often a quiet stream tells its client that it is alive.
pub const STREAM_HEARTBEAT: Duration = Duration::from_secs(10);

/// What a unary RPC returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
/// What a server-streaming RPC returns.
pub type ReplyStream<T> = futures::stream::BoxStream<'static, Result<T, tonic::Status>>;
