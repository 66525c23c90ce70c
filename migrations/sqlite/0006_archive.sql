-- The Postgres migration of the same name describes these tables.

CREATE TABLE finished_games (
    id blob PRIMARY KEY,
    number integer NOT NULL,
    settled_ms integer NOT NULL,
    started_ms integer NOT NULL,
    ended_ms integer NOT NULL,
    min_rating real,
    max_rating real,
    seq integer NOT NULL,
    plies integer NOT NULL,
    winners integer NOT NULL,
    rated boolean NOT NULL,
    imported boolean NOT NULL,
    corrected boolean NOT NULL,
    game text NOT NULL,
    options text NOT NULL,
    result text NOT NULL,
    reason text NOT NULL,
    summary blob NOT NULL
);

CREATE INDEX finished_in_order ON finished_games (number);
CREATE INDEX finished_by_end ON finished_games (ended_ms, id);
CREATE INDEX finished_by_game ON finished_games (game, ended_ms, id);
CREATE INDEX finished_by_reason ON finished_games (reason, ended_ms);
CREATE INDEX finished_by_rating ON finished_games (min_rating) WHERE min_rating IS NOT NULL;

CREATE TABLE finished_seats (
    game_id blob NOT NULL,
    player_id blob,
    ended_ms integer NOT NULL,
    score real,
    rating_before real,
    rating_after real,
    seat integer NOT NULL,
    place integer,
    repeated boolean NOT NULL,
    result text NOT NULL,
    PRIMARY KEY (game_id, seat)
);

CREATE INDEX finished_by_player ON finished_seats (player_id, ended_ms, game_id) WHERE player_id IS NOT NULL;

CREATE TABLE imports (
    game_id blob PRIMARY KEY,
    importer_id blob NOT NULL,
    fingerprint blob NOT NULL,
    imported_ms integer NOT NULL,
    bytes integer NOT NULL,
    request_id text,
    notes blob NOT NULL,
    UNIQUE (importer_id, fingerprint)
);

CREATE INDEX imports_by_time ON imports (importer_id, imported_ms);

CREATE TABLE import_seats (
    game_id blob NOT NULL,
    seat integer NOT NULL,
    claimed_player_id blob,
    name text NOT NULL,
    PRIMARY KEY (game_id, seat)
);

CREATE INDEX import_seats_by_name ON import_seats (name);
CREATE INDEX import_seats_by_claim ON import_seats (claimed_player_id) WHERE claimed_player_id IS NOT NULL;

-- Ids are given as 32 hexadecimal digits.
CREATE VIEW archive_games AS
SELECT lower(hex(id)) AS game_id, seq AS version, game, options, rated, imported,
    nullif(lower(hex(importer_id)), '') AS importer_id,
    datetime(started_ms / 1000.0, 'unixepoch', 'subsec') AS started_at,
    datetime(ended_ms / 1000.0, 'unixepoch', 'subsec') AS ended_at,
    plies, result, reason, corrected, min_rating, max_rating
FROM finished_games LEFT JOIN imports ON imports.game_id = id;

CREATE VIEW archive_seats AS
SELECT lower(hex(seats.game_id)) AS game_id, seats.seat, nullif(lower(hex(player_id)), '') AS player_id,
    coalesce(display_name, nullif(name, '')) AS name, result, place AS rank, score, rating_before, rating_after
FROM finished_seats AS seats
LEFT JOIN players ON id = seats.player_id
LEFT JOIN import_seats AS imported ON (imported.game_id, imported.seat) = (seats.game_id, seats.seat);

CREATE VIEW archive_entries AS
SELECT lower(hex(id)) AS game_id, game, log.seq, log.at,
    CAST(round((julianday(log.at) - julianday(previous.at)) * 86400000) AS integer) AS elapsed_ms,
    log.seat, log.kind, log.action, log.entry
FROM finished_games
JOIN game_log AS log ON log.game_id = id
LEFT JOIN game_log AS previous ON (previous.game_id, previous.seq) = (id, log.seq - 1);
