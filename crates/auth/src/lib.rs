//! Signing and checking tokens, and the list of those that are refused. It knows no database or bus.

mod caller;
pub mod console;
mod denylist;
mod keys;
mod revocation;
mod scopes;
mod secret;
mod tokens;

pub use caller::{ApiTokenId, Caller, Credential, MAX_TOKEN_TTL, Role};
pub use denylist::{Denylist, banned};
pub use keys::{SHARED_KEY, SigningKey, key_id};
pub use revocation::{Cause, Revocation};
pub use scopes::Scopes;
pub use secret::{Secret, SecretError};
pub use tokens::{Tokens, bearer_token, expired, unverified_scopes, whole_seconds};
