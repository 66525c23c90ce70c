-- Every game that was listed without a revision is of the first.
ALTER TABLE finished_games ADD COLUMN revision integer NOT NULL DEFAULT 1;

-- What a file says of its date and its players. `undated` is null until the archive has worked these out.
ALTER TABLE imports
    ADD COLUMN undated boolean,
    ADD COLUMN min_rating double precision, -- null unless every seat has a rating
    ADD COLUMN max_rating double precision;

ALTER TABLE import_seats ADD COLUMN rating double precision, ADD COLUMN bot boolean NOT NULL DEFAULT false;

CREATE INDEX imports_to_index ON imports (game_id) WHERE undated IS NULL;
CREATE INDEX imports_by_rating ON imports (min_rating) WHERE min_rating IS NOT NULL;

-- The built-in bots' ids lie between the two that are given here.
CREATE OR REPLACE VIEW archive.seats WITH (security_barrier) AS
SELECT seats.game_id, seats.seat, player_id, coalesce(display_name, nullif(name, '')) AS name, result, place AS rank,
    score, coalesce(rating_before, imported.rating) AS rating_before, rating_after,
    (SELECT revision FROM finished_games WHERE finished_games.id = seats.game_id) AS revision,
    coalesce(
        imported.bot,
        player_id BETWEEN 'b0750000-0000-8000-8000-000000000000' AND 'b0750000-0000-8000-8000-00000000ffff'
    ) AS bot
FROM finished_seats AS seats
LEFT JOIN players ON id = player_id
LEFT JOIN import_seats AS imported ON (imported.game_id, imported.seat) = (seats.game_id, seats.seat);

CREATE OR REPLACE VIEW archive.games WITH (security_barrier) AS
SELECT id AS game_id, seq AS version, game, options::jsonb AS options, rated, imported, importer_id,
    CASE WHEN undated IS NOT TRUE THEN to_timestamp(started_ms / 1000.0::float8) END AS started_at,
    CASE WHEN undated IS NOT TRUE THEN to_timestamp(ended_ms / 1000.0::float8) END AS ended_at,
    plies, result, reason, corrected,
    coalesce(games.min_rating, imports.min_rating) AS min_rating,
    coalesce(games.max_rating, imports.max_rating) AS max_rating,
    revision,
    CASE result WHEN 'draw' THEN 'draw' WHEN 'decisive' THEN (
        SELECT string_agg(seat::text, ' ' ORDER BY seat) FROM finished_seats AS seats
        WHERE seats.game_id = games.id AND seats.result = 'won'
    ) END AS winners,
    (SELECT count(*) FROM archive.seats AS seats WHERE seats.game_id = games.id AND bot) AS bots
FROM finished_games AS games LEFT JOIN imports ON game_id = id;

CREATE OR REPLACE VIEW archive.entries WITH (security_barrier) AS
SELECT id AS game_id, game, entries.seq, CASE WHEN undated IS NOT TRUE THEN at END AS at, elapsed_ms, seat, kind,
    action, entry, revision
FROM finished_games LEFT JOIN imports ON game_id = id CROSS JOIN LATERAL (
    SELECT seq, at, (extract(epoch FROM at - lag(at) OVER (ORDER BY seq)) * 1000)::bigint AS elapsed_ms, seat, kind,
        action, entry
    FROM game_log WHERE game_log.game_id = id
) AS entries;
