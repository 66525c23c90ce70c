//! Stands in for the crate of this name, which only sqlx uses.
//!
//! sqlx always trusts these authorities beside those of `sslrootcert`, and has no way to turn that off. With the real
//! list, `sslmode=verify-ca` would accept anybody's certificate from a public authority. libpq trusts only the file.

pub const TLS_SERVER_ROOTS: &[rustls_pki_types::TrustAnchor<'static>] = &[];
