CREATE TABLE rooms (
    id uuid PRIMARY KEY,
    host_id uuid NOT NULL,
    request_id text,
    game text NOT NULL,
    terms bytea NOT NULL, -- qipan.v1.Terms
    seats bytea NOT NULL, -- 16 bytes a seat, zeros where it is free
    version integer NOT NULL,
    game_id uuid,
    created_ms bigint NOT NULL,
    UNIQUE (host_id, request_id)
);

CREATE INDEX open_rooms ON rooms (id) WHERE game_id IS NULL;
CREATE INDEX rooms_by_age ON rooms (created_ms);

-- Matchmaking's outbox: games that have been agreed, until rules has created them.
CREATE TABLE matches (
    game_id uuid PRIMARY KEY,
    charter bytea NOT NULL, -- qipan.v1.Charter
    sent_ms bigint NOT NULL
);
