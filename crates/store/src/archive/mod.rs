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

pub use filter::{GameFilter, Won};
pub use imports::{Import, ImportFate, ImportQuota, Importer, Imports};
pub use search::{Archive, Listed, SearchMark, StoredGame};
pub use survey::{Diagnosis, Survey};
pub use upkeep::Upkeep;
