//! What a service behind the gateway is given when it starts: the log, the bus, the time, and who is calling.

mod clock;
mod failover;
mod fault_isolation;
mod platform;
mod random;
mod replays;
mod revocations;
mod streams;

pub use clock::Clock;
pub use fault_isolation::isolate_faults;
pub use platform::{Backends, Platform};
pub use random::{OsRandom, Random};
pub use replays::{Replays, SHORT_ENTRY_BYTES};
