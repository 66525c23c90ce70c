//! The rights in Postgres that this service needs, and those that its interfaces need in other services' roles.

use qipan_db::Grants;

/// To run this service, apart from its dependencies.
pub const SERVICE: Grants = &["SELECT, INSERT, UPDATE, DELETE ON cutoffs, leases, presence"];

/// For `PresenceReader`.
pub const PRESENCE_READER: Grants = &["SELECT ON cutoffs, leases, presence"];
