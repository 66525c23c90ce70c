-- The Postgres migration of the same name describes these tables.

CREATE TABLE players (
    id blob PRIMARY KEY,
    display_name text NOT NULL,
    created_ms integer NOT NULL,
    issuer text,
    subject text,
    role integer,
    erased_ms integer
);

CREATE UNIQUE INDEX accounts ON players (issuer, subject) WHERE subject IS NOT NULL;

CREATE TABLE bans (
    player_id blob PRIMARY KEY REFERENCES players,
    reason text NOT NULL,
    operator_id blob NOT NULL,
    created_ms integer NOT NULL,
    ends_ms integer
);

CREATE TABLE api_tokens (
    id blob PRIMARY KEY,
    player_id blob NOT NULL REFERENCES players,
    request_id text,
    label text NOT NULL,
    role integer NOT NULL,
    created_ms integer NOT NULL,
    expires_ms integer NOT NULL,
    revoked boolean NOT NULL DEFAULT false,
    UNIQUE (player_id, request_id)
);

CREATE TABLE revocations (
    id blob PRIMARY KEY,
    player_id blob NOT NULL,
    cause text NOT NULL CHECK (cause IN ('revoked', 'banned', 'erased')),
    until_ms integer NOT NULL,
    version integer NOT NULL UNIQUE
);

CREATE TABLE revocation_version (version integer NOT NULL);

INSERT INTO revocation_version VALUES (0);
