-- Each finished game under the result that stands, derived from the log. It is written with that result, whose number
-- it takes: so numbers appear in the order of their commits, and a correction moves a game to the end.
CREATE TABLE finished_games (
    id uuid PRIMARY KEY,
    number bigint NOT NULL,
    settled_ms bigint NOT NULL,
    started_ms bigint NOT NULL,
    ended_ms bigint NOT NULL,
    min_rating double precision, -- of its players, before it
    max_rating double precision,
    seq integer NOT NULL,
    plies integer NOT NULL,
    winners smallint NOT NULL,
    rated boolean NOT NULL,
    imported boolean NOT NULL,
    corrected boolean NOT NULL,
    game text NOT NULL,
    options text NOT NULL, -- JSON without spaces
    result text NOT NULL, -- decisive, draw or none
    reason text NOT NULL,
    summary bytea NOT NULL -- qipan.v1.GameSummary, without names
);

CREATE INDEX finished_in_order ON finished_games (number);
CREATE INDEX finished_by_end ON finished_games (ended_ms, id);
CREATE INDEX finished_by_game ON finished_games (game, ended_ms, id);
CREATE INDEX finished_by_reason ON finished_games (reason, ended_ms);
CREATE INDEX finished_by_rating ON finished_games (min_rating) WHERE min_rating IS NOT NULL;

CREATE TABLE finished_seats (
    game_id uuid NOT NULL,
    player_id uuid, -- null in an imported game
    ended_ms bigint NOT NULL,
    score double precision,
    rating_before double precision,
    rating_after double precision,
    seat smallint NOT NULL,
    place smallint,
    repeated boolean NOT NULL, -- its player holds an earlier seat too
    result text NOT NULL, -- won, lost, draw or none
    PRIMARY KEY (game_id, seat)
);

CREATE INDEX finished_by_player ON finished_seats (player_id, ended_ms, game_id) WHERE player_id IS NOT NULL;

-- What an imported game brought that stays out of the log, so that it can be erased. These two are not derived.
CREATE TABLE imports (
    game_id uuid PRIMARY KEY,
    importer_id uuid NOT NULL,
    fingerprint uuid NOT NULL,
    imported_ms bigint NOT NULL,
    bytes bigint NOT NULL,
    request_id text,
    notes bytea NOT NULL, -- qipan.v1.Notes
    UNIQUE (importer_id, fingerprint)
);

CREATE INDEX imports_by_time ON imports (importer_id, imported_ms);

CREATE TABLE import_seats (
    game_id uuid NOT NULL,
    seat smallint NOT NULL,
    claimed_player_id uuid, -- as the file gave it: erasing that player erases the name
    name text NOT NULL,
    PRIMARY KEY (game_id, seat)
);

CREATE INDEX import_seats_by_name ON import_seats (name);
CREATE INDEX import_seats_by_claim ON import_seats (claimed_player_id) WHERE claimed_player_id IS NOT NULL;

-- For analysts, whose role needs no more than USAGE on this schema and SELECT on its views. Each view is a join, so
-- none can be written to.
CREATE SCHEMA archive;

CREATE VIEW archive.games WITH (security_barrier) AS
SELECT id AS game_id, seq AS version, game, options::jsonb AS options, rated, imported, importer_id,
    to_timestamp(started_ms / 1000.0::float8) AS started_at, to_timestamp(ended_ms / 1000.0::float8) AS ended_at,
    plies, result, reason, corrected, min_rating, max_rating
FROM finished_games LEFT JOIN imports ON game_id = id;

CREATE VIEW archive.seats WITH (security_barrier) AS
SELECT seats.game_id, seats.seat, player_id, coalesce(display_name, nullif(name, '')) AS name, result, place AS rank,
    score, rating_before, rating_after
FROM finished_seats AS seats
LEFT JOIN players ON id = player_id
LEFT JOIN import_seats AS imported ON (imported.game_id, imported.seat) = (seats.game_id, seats.seat);

-- The log is read only from a finished game's row, and the window keeps conditions out of that scan. So not even the
-- row counts of EXPLAIN ANALYZE tell anything of a live game.
CREATE VIEW archive.entries WITH (security_barrier) AS
SELECT id AS game_id, game, entries.*
FROM finished_games CROSS JOIN LATERAL (
    SELECT seq, at, (extract(epoch FROM at - lag(at) OVER (ORDER BY seq)) * 1000)::bigint AS elapsed_ms, seat, kind,
        action, entry
    FROM game_log WHERE game_id = id
) AS entries;
