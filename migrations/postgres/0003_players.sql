-- A player whom `qipan token` made has no row until there is something to store, so only the tables of this file may
-- refer to this one.
CREATE TABLE players (
    id uuid PRIMARY KEY,
    display_name text NOT NULL,
    created_ms bigint NOT NULL,
    -- For an account: who the provider says it is, and the qipan.v1.Role that it gave at the last sign-in.
    issuer text,
    subject text,
    role integer,
    erased_ms bigint
);

CREATE UNIQUE INDEX accounts ON players (issuer, subject) WHERE subject IS NOT NULL;

CREATE TABLE bans (
    player_id uuid PRIMARY KEY REFERENCES players,
    reason text NOT NULL,
    operator_id uuid NOT NULL,
    created_ms bigint NOT NULL,
    ends_ms bigint
);

-- The tokens themselves are signed, and not stored.
CREATE TABLE api_tokens (
    id uuid PRIMARY KEY,
    player_id uuid NOT NULL REFERENCES players,
    request_id text,
    label text NOT NULL,
    role integer NOT NULL, -- qipan.v1.Role
    created_ms bigint NOT NULL,
    expires_ms bigint NOT NULL,
    revoked boolean NOT NULL DEFAULT false,
    UNIQUE (player_id, request_id)
);

-- What every process holds in memory, to refuse a well-signed token without a query.
CREATE TABLE revocations (
    id uuid PRIMARY KEY, -- an API token's if the cause is 'revoked', else the player's
    player_id uuid NOT NULL,
    cause text NOT NULL CHECK (cause IN ('revoked', 'banned', 'erased')),
    until_ms bigint NOT NULL,
    version bigint NOT NULL UNIQUE
);

-- One row. A writer holds its lock until it commits, so versions appear in order and a reader can follow them.
CREATE TABLE revocation_version (version bigint NOT NULL);

INSERT INTO revocation_version VALUES (0);
