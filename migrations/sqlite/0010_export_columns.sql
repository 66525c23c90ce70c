-- The Postgres migration of the same name describes these columns.

ALTER TABLE finished_games ADD COLUMN revision integer NOT NULL DEFAULT 1;
ALTER TABLE imports ADD COLUMN undated boolean;
ALTER TABLE imports ADD COLUMN min_rating real;
ALTER TABLE imports ADD COLUMN max_rating real;
ALTER TABLE import_seats ADD COLUMN rating real;
ALTER TABLE import_seats ADD COLUMN bot boolean NOT NULL DEFAULT false;

CREATE INDEX imports_to_index ON imports (game_id) WHERE undated IS NULL;
CREATE INDEX imports_by_rating ON imports (min_rating) WHERE min_rating IS NOT NULL;

DROP VIEW archive_games;
DROP VIEW archive_seats;
DROP VIEW archive_entries;

CREATE VIEW archive_games AS
SELECT lower(hex(id)) AS game_id, seq AS version, game, options, rated, imported,
    nullif(lower(hex(importer_id)), '') AS importer_id,
    CASE WHEN undated IS NOT TRUE THEN datetime(started_ms / 1000.0, 'unixepoch', 'subsec') END AS started_at,
    CASE WHEN undated IS NOT TRUE THEN datetime(ended_ms / 1000.0, 'unixepoch', 'subsec') END AS ended_at,
    plies, result, reason, corrected,
    coalesce(games.min_rating, imports.min_rating) AS min_rating,
    coalesce(games.max_rating, imports.max_rating) AS max_rating,
    revision,
    CASE result WHEN 'draw' THEN 'draw' WHEN 'decisive' THEN (
        SELECT group_concat(seat, ' ') FROM (
            SELECT seat FROM finished_seats AS seats
            WHERE seats.game_id = games.id AND seats.result = 'won' ORDER BY seat
        )
    ) END AS winners,
    (SELECT count(*) FROM import_seats AS seats WHERE seats.game_id = games.id AND bot) + (
        SELECT count(*) FROM finished_seats AS seats WHERE seats.game_id = games.id
        AND +player_id BETWEEN x'b0750000000080008000000000000000' AND x'b075000000008000800000000000ffff'
    ) AS bots
FROM finished_games AS games LEFT JOIN imports ON imports.game_id = id;

CREATE VIEW archive_seats AS
SELECT lower(hex(seats.game_id)) AS game_id, seats.seat, nullif(lower(hex(player_id)), '') AS player_id,
    coalesce(display_name, nullif(name, '')) AS name, result, place AS rank, score,
    coalesce(rating_before, imported.rating) AS rating_before, rating_after,
    (SELECT revision FROM finished_games WHERE finished_games.id = seats.game_id) AS revision,
    coalesce(
        imported.bot,
        player_id BETWEEN x'b0750000000080008000000000000000' AND x'b075000000008000800000000000ffff'
    ) AS bot
FROM finished_seats AS seats
LEFT JOIN players ON id = seats.player_id
LEFT JOIN import_seats AS imported ON (imported.game_id, imported.seat) = (seats.game_id, seats.seat);

CREATE VIEW archive_entries AS
SELECT lower(hex(id)) AS game_id, game, log.seq, CASE WHEN undated IS NOT TRUE THEN log.at END AS at,
    CAST(round((julianday(log.at) - julianday(previous.at)) * 86400000) AS integer) AS elapsed_ms,
    log.seat, log.kind, log.action, log.entry, revision
FROM finished_games
LEFT JOIN imports ON imports.game_id = id
JOIN game_log AS log ON log.game_id = id
LEFT JOIN game_log AS previous ON (previous.game_id, previous.seq) = (id, log.seq - 1);
