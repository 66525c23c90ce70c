-- The Postgres migration of the same name describes these tables.

CREATE TABLE game_log (
    game_id blob NOT NULL,
    seq integer NOT NULL,
    at text NOT NULL,
    seat integer,
    kind text NOT NULL,
    action text,
    entry blob NOT NULL,
    PRIMARY KEY (game_id, seq)
) WITHOUT ROWID;

CREATE TRIGGER no_update BEFORE UPDATE ON game_log BEGIN
    SELECT RAISE(ABORT, 'the game log is append-only: UPDATE is refused');
END;

CREATE TRIGGER no_delete BEFORE DELETE ON game_log BEGIN
    SELECT RAISE(ABORT, 'the game log is append-only: DELETE is refused');
END;

CREATE TABLE games (
    id blob PRIMARY KEY,
    head_ms integer NOT NULL DEFAULT 0,
    deadline_ms integer,
    ended_ms integer,
    head integer NOT NULL DEFAULT 0,
    plies integer NOT NULL DEFAULT 0,
    to_act integer NOT NULL DEFAULT 0,
    expected integer NOT NULL DEFAULT 0,
    absent integer NOT NULL DEFAULT 0,
    winners integer,
    spectators boolean NOT NULL,
    seats blob NOT NULL DEFAULT x'',
    game text NOT NULL,
    players blob NOT NULL,
    reason text
);

CREATE INDEX live_games ON games (id) WHERE ended_ms IS NULL;

CREATE TABLE live_players (
    game_id blob NOT NULL,
    player_id blob NOT NULL,
    PRIMARY KEY (game_id, player_id)
);

CREATE INDEX live_players_by_player ON live_players (player_id, game_id);

CREATE TABLE outbox (
    id blob PRIMARY KEY,
    sent_ms integer NOT NULL,
    game_ids blob NOT NULL
);

CREATE TABLE restarts (
    next_game_id blob PRIMARY KEY,
    game_id blob NOT NULL
);

CREATE TABLE endings (
    id blob PRIMARY KEY DEFAULT (randomblob(16)),
    game_id blob NOT NULL,
    at_ms integer NOT NULL,
    retry_ms integer NOT NULL DEFAULT 0,
    seq integer NOT NULL,
    ending blob NOT NULL
);

CREATE INDEX endings_in_order ON endings (at_ms, seq);
CREATE INDEX endings_by_game ON endings (game_id);
