-- The Postgres migration of the same name describes these tables.

CREATE TABLE rooms (
    id blob PRIMARY KEY,
    host_id blob NOT NULL,
    request_id text,
    game text NOT NULL,
    terms blob NOT NULL,
    seats blob NOT NULL,
    version integer NOT NULL,
    game_id blob,
    created_ms integer NOT NULL,
    UNIQUE (host_id, request_id)
);

CREATE INDEX open_rooms ON rooms (id) WHERE game_id IS NULL;
CREATE INDEX rooms_by_age ON rooms (created_ms);

CREATE TABLE matches (
    game_id blob PRIMARY KEY,
    charter blob NOT NULL,
    sent_ms integer NOT NULL
);
