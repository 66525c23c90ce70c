-- Postgres refuses to update a published table that has no key. Each of these has one row.
ALTER TABLE results_head REPLICA IDENTITY FULL;
ALTER TABLE revocation_version REPLICA IDENTITY FULL;
