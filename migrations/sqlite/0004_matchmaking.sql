-- The Postgres migration of the same name describes these tables.

CREATE TABLE rooms (
    id blob PRIMARY KEY,
    host_id blob NOT NULL,
    request_id text,
    game text NOT NULL,
    terms blob NOT NULL,
    seats blob NOT NULL,
    invite_code text,
    challenged blob,
    state text NOT NULL CHECK (state IN ('open', 'started', 'closed', 'declined')),
    version integer NOT NULL,
    game_id blob,
    created_ms integer NOT NULL,
    life_ms integer NOT NULL,
    touched_ms integer NOT NULL,
    UNIQUE (host_id, request_id)
);

CREATE UNIQUE INDEX private_rooms ON rooms (invite_code) WHERE invite_code IS NOT NULL;
CREATE INDEX public_rooms ON rooms (id) WHERE state = 'open' AND invite_code IS NULL AND challenged IS NULL;
CREATE INDEX open_rooms_by_host ON rooms (host_id) WHERE state = 'open';
CREATE INDEX open_rooms_by_expiry ON rooms ((touched_ms + life_ms)) WHERE state = 'open';
CREATE INDEX ended_rooms ON rooms (touched_ms) WHERE state <> 'open';

CREATE TABLE challenge_players (
    room_id blob NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player_id blob NOT NULL,
    PRIMARY KEY (room_id, player_id)
);

CREATE INDEX challenges_by_player ON challenge_players (player_id);

CREATE TABLE tickets (
    id blob PRIMARY KEY,
    player_id blob NOT NULL,
    request_id text,
    game text NOT NULL,
    terms blob NOT NULL,
    rating real NOT NULL,
    state text NOT NULL CHECK (state IN ('waiting', 'matched', 'cancelled', 'expired', 'suspended')),
    game_id blob,
    created_ms integer NOT NULL,
    life_ms integer NOT NULL,
    touched_ms integer NOT NULL,
    UNIQUE (player_id, request_id)
);

CREATE INDEX waiting_tickets ON tickets (id) WHERE state = 'waiting';
CREATE INDEX ended_tickets ON tickets (touched_ms) WHERE state <> 'waiting';

CREATE TABLE recent_seats (
    player_id blob NOT NULL,
    game text NOT NULL,
    seats integer NOT NULL,
    PRIMARY KEY (player_id, game)
);

CREATE TABLE rounds (
    organiser_id blob NOT NULL,
    request_id text NOT NULL,
    digest blob NOT NULL,
    game_ids blob NOT NULL,
    created_ms integer NOT NULL,
    PRIMARY KEY (organiser_id, request_id)
);

CREATE INDEX rounds_by_age ON rounds (created_ms);

CREATE TABLE suspensions (
    game text PRIMARY KEY,
    reason text NOT NULL,
    operator_id blob NOT NULL,
    since_ms integer NOT NULL
);

CREATE TABLE matches (
    game_id blob PRIMARY KEY,
    charter blob NOT NULL,
    sent_ms integer NOT NULL
);
