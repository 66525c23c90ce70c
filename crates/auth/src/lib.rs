//! Signing and checking tokens, and the list of those that are refused. It knows no database or bus.

mod caller;
pub mod console;
mod denylist;
mod revocation;
mod tokens;

pub use caller::{ApiTokenId, Caller, Credential, MAX_TOKEN_TTL, Role};
pub use denylist::{Denylist, banned};
pub use revocation::{Cause, Revocation};
pub use tokens::{Secret, SecretError, Tokens, expired, whole_seconds};
