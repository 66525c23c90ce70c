//! One game as a pure state machine: commands in, events out.
//!
//! [`Table::decide`], [`Table::enforce`] and [`Table::correct`] propose the next [`Entry`] of the log, and
//! [`Table::apply`] folds entries. Play, recovery, projection and replay all go through that one fold. Time and chance
//! are arguments.

mod audience;
mod audit;
mod bot;
mod builder;
mod changes;
mod charter;
mod clock;
mod command;
mod creation;
mod decide;
mod enforcement;
mod event;
mod fairness;
mod first_action;
mod fold;
mod ids;
mod offer;
mod origin;
mod packed_list;
mod partition;
mod receipts;
mod removal;
mod ruling;
mod seat_states;
mod table;
mod takeback;
mod text;
mod time;
mod uptime;

pub use audience::{Audience, Ply, Turn};
pub use audit::{AuditError, audit};
pub use bot::{Bot, BotLevel};
pub use builder::Step;
pub use charter::{Charter, CharterError, DEFAULT_FIRST_ACTION, DEFAULT_GRACE, Imported, Terms, TournamentGame};
pub use clock::{ClockReading, MAX_LAG_CREDIT};
pub use command::{Command, Intent, Refusal};
pub use decide::Decision;
pub use enforcement::{Enforcement, PRESENCE_DELAY};
pub use event::{Answer, Entry, Event, Head, Receipt};
pub use fairness::{FairnessError, check_draws};
pub use fold::CorruptLog;
pub use ids::{GameId, IdError, PlayerId, RequestId, Seq, TournamentId};
pub use offer::{Offer, OfferKind};
pub use origin::Origin;
pub use partition::{ByPartition, Partition, PartitionSet};
pub use ruling::{BadGrounds, Grounds, MAX_RULINGS, Ruling, RulingRequest};
pub use table::{IDLE_LIMIT, MAX_ENTRIES, REMATCH_WINDOW, SeatStatus, Summary, Table};
pub use text::is_unsafe_char;
pub use time::Timestamp;
pub use uptime::{OUTAGE_GAP, Outage, Uptime};

#[doc(hidden)]
pub use uuid::Uuid;
