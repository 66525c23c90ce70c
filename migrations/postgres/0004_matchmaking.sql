CREATE TABLE rooms (
    id uuid PRIMARY KEY,
    host_id uuid NOT NULL,
    request_id text,
    game text NOT NULL,
    terms bytea NOT NULL, -- qipan.v1.Terms
    seats bytea NOT NULL, -- 16 bytes a seat, zeros where it is free
    invite_code text, -- of a private room
    challenged bytea, -- of a challenge: 16 bytes a player
    state text NOT NULL CHECK (state IN ('open', 'started', 'closed', 'declined')),
    version integer NOT NULL,
    game_id uuid,
    created_ms bigint NOT NULL,
    life_ms bigint NOT NULL,
    touched_ms bigint NOT NULL, -- its last sign of life, or its end
    UNIQUE (host_id, request_id)
);

CREATE UNIQUE INDEX private_rooms ON rooms (invite_code) WHERE invite_code IS NOT NULL;
CREATE INDEX public_rooms ON rooms (id) WHERE state = 'open' AND invite_code IS NULL AND challenged IS NULL;
-- The second conditions always hold. They keep other statements off these indexes: the planner takes one that was
-- empty when last analysed for free to read whole, however full a rush has made it since.
CREATE INDEX open_rooms_by_host ON rooms (host_id) WHERE state = 'open' AND host_id IS NOT NULL;
CREATE INDEX open_rooms_by_expiry ON rooms ((touched_ms + life_ms)) WHERE state = 'open' AND life_ms > 0;
CREATE INDEX ended_rooms ON rooms (touched_ms) WHERE state <> 'open';

-- The host of each challenge, and the players it names.
CREATE TABLE challenge_players (
    room_id uuid NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player_id uuid NOT NULL,
    PRIMARY KEY (room_id, player_id)
);

CREATE INDEX challenges_by_player ON challenge_players (player_id);

-- Places in queues. Tickets with equal terms make one queue, and a ticket leaves 'waiting' once.
CREATE TABLE tickets (
    id uuid PRIMARY KEY,
    player_id uuid NOT NULL,
    request_id text,
    game text NOT NULL,
    terms bytea NOT NULL, -- qipan.v1.Terms
    rating double precision NOT NULL,
    state text NOT NULL CHECK (state IN ('waiting', 'matched', 'cancelled', 'expired', 'suspended')),
    game_id uuid,
    created_ms bigint NOT NULL,
    life_ms bigint NOT NULL,
    touched_ms bigint NOT NULL, -- its last sign of life, or its end
    UNIQUE (player_id, request_id)
);

-- With second conditions as for open rooms.
CREATE INDEX waiting_tickets ON tickets (id) WHERE state = 'waiting' AND life_ms > 0;
CREATE INDEX waiting_tickets_by_player ON tickets (player_id) WHERE state = 'waiting' AND player_id IS NOT NULL;
CREATE INDEX ended_tickets ON tickets (touched_ms) WHERE state <> 'waiting';

-- The last eight seats that queues gave a player.
CREATE TABLE recent_seats (
    player_id uuid NOT NULL,
    game text NOT NULL,
    seats bigint NOT NULL, -- four bits a game, holding the seat plus one; the latest is lowest
    PRIMARY KEY (player_id, game)
);

-- Organisers' requests for many games at once, so that a retry gets the same games.
CREATE TABLE rounds (
    organiser_id uuid NOT NULL,
    request_id text NOT NULL,
    digest bytea NOT NULL, -- of the charters
    game_ids bytea NOT NULL, -- 16 bytes a game
    created_ms bigint NOT NULL,
    PRIMARY KEY (organiser_id, request_id)
);

CREATE INDEX rounds_by_age ON rounds (created_ms);

-- The kinds of game of which no new one may start.
CREATE TABLE suspensions (
    game text PRIMARY KEY,
    reason text NOT NULL,
    operator_id uuid NOT NULL,
    since_ms bigint NOT NULL
);

-- Matchmaking's outbox: games that have been agreed, until rules has created them.
CREATE TABLE matches (
    game_id uuid PRIMARY KEY,
    charter bytea NOT NULL, -- qipan.v1.Charter
    sent_ms bigint NOT NULL
);
