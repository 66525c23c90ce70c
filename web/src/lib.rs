//! Qipan's browser client, embedded.
