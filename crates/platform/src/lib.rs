//! What a service behind the gateway is given when it starts: the log, the bus, the time, and who is calling.

mod audit;
mod clock;
mod failover;
mod fault_isolation;
pub mod invite;
mod link;
mod log_reader;
mod nudges;
mod partition_subscription;
mod platform;
mod random;
mod replays;
mod revocations;
mod streams;
pub mod text;
mod waits;

pub use clock::Clock;
pub use fault_isolation::{catch_panic, isolate_faults};
pub use link::{CallWork, Link, LinkCall, Measure, serve_link};
pub use partition_subscription::PartitionSubscription;
pub use platform::{Backends, Platform};
pub use random::{OsRandom, Random};
pub use replays::{Replays, SHORT_ENTRY_BYTES};
pub use waits::{Wait, Waits};

/// Work that takes a moment, such as settling a game, is shown to operators as stuck after this long.
pub const STUCK_AFTER: qipan_games::Millis = qipan_games::Millis::minutes(1);
