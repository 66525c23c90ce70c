//! Finished games: finding them, reading them whole, importing them, and mending what is derived from their logs.

mod books;
mod bulk;
mod filter;
mod head;
mod imports;
pub(crate) mod listing;
mod search;
mod survey;
mod upkeep;

pub use books::Rebuild;
pub use bulk::{LogRow, read_logs, write_logs};
pub use filter::{GameFilter, Won};
pub use head::{HeadRow, insert_heads, replace_head};
pub use imports::ImportSeats;
pub use imports::{Import, ImportFate, ImportQuota, Importer, Imports};
pub use listing::Listings;
pub use search::{Archive, Listed, SearchMark, StoredGame};
pub use survey::{Diagnosis, Survey};
pub use upkeep::Upkeep;
