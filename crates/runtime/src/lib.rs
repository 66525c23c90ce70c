//! What every service needs: time, tokens, health, telemetry, a server and an orderly end.

mod caller;
mod clock;
pub mod console;
mod containment;
mod denylist;
mod dormant;
mod front;
mod health;
mod lifecycle;
mod logs;
mod methods;
mod metrics;
mod pace;
mod platform;
mod replays;
mod server;
mod shares;
mod streams;
pub mod telemetry;
mod tls;
mod tokens;
pub mod trace;
mod unbundler;
mod workers;

use std::time::Duration;

pub use caller::{Caller, Credential, MAX_TOKEN_LIFE, Role};
pub use clock::Clock;
pub use containment::contain;
pub use denylist::banned;
pub use dormant::Dormant;
pub use front::{Front, Handler, NOT_HANDLED, TAKES_CALLS, is_grpc, plain_response};
pub use health::Health;
pub use lifecycle::Lifecycle;
pub use methods::Method;
pub use metrics::{Metrics, metrics};
pub use pace::{HEARTBEAT, Pace, QUICK_HEARTBEAT};
pub use platform::Platform;
pub use replays::{Replays, SHORT_ENTRY_BYTES};
pub use server::{Exposure, Peer, Port, serve};
pub use shares::{CLIENT_ADDRESS, Exhausted, Holder, Share, Shares};
pub use tls::{Tls, TlsError};
pub use tokens::{Secret, SecretError, Tokens};
pub use unbundler::{MAX_BUNDLED_CALLS, Unbundler};
pub use workers::{Worker, Workers};

/// How often a quiet stream tells its client that it is alive.
pub const STREAM_HEARTBEAT: Duration = Duration::from_secs(10);

/// What a unary RPC returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
/// What a server-streaming RPC returns.
pub type ReplyStream<T> = futures::stream::BoxStream<'static, Result<T, tonic::Status>>;
