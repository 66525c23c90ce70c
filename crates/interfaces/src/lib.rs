//! All that one service may ask of another's tables.
//!
//! The owner of the tables implements each trait, and the binary hands it to the services that need it. So SQL stays
//! with its tables' owner, and no service imports another. A method that takes a transaction is for work that must
//! commit together with the caller's.

mod accounts;
mod archive;
mod matchmaking;
mod projection;
mod results;

pub use accounts::{Player, PlayerDirectory, RevocationCursor, RevocationFeed};
pub use archive::{GameIndex, ImportedNames};
pub use matchmaking::{GameAdmission, PendingMatches, Withdrawal};
pub use projection::{Cutoff, LeaseId, PresenceReader};
pub use results::{CooldownReader, FeedPosition, RatingReader, ResultFeed, SettledResult, StoredResult};
