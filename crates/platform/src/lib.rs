//! What a service behind the gateway is given when it starts: the log, the bus, the time, and who is calling.

mod clock;
mod containment;
mod platform;
mod replays;
mod revocations;
mod streams;

pub use clock::Clock;
pub use containment::contain;
pub use platform::{Backends, Platform};
pub use replays::{Replays, SHORT_ENTRY_BYTES};
