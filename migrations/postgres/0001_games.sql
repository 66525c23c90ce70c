-- Columns that end in _ms are milliseconds since the Unix epoch. Sets of seats have a bit for each seat.

-- The source of truth. `entry` is a qipan.v1.LogEntry; the columns before it repeat parts of it for SQL.
CREATE TABLE game_log (
    game_id uuid NOT NULL,
    seq integer NOT NULL,
    at timestamptz NOT NULL,
    seat smallint,
    kind text NOT NULL,
    action text,
    entry bytea NOT NULL,
    PRIMARY KEY (game_id, seq)
) PARTITION BY RANGE (game_id);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the game log is append-only: % is refused', TG_OP USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game_log
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The least version 7 UUID of an instant.
CREATE FUNCTION first_game_id(at timestamptz) RETURNS uuid LANGUAGE sql IMMUTABLE
    RETURN rpad(lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0'), 32, '0')::uuid;

-- Makes a partition for the games created in each month (UTC), from the last to the second after this one.
CREATE FUNCTION add_log_partitions() RETURNS void LANGUAGE plpgsql
    SECURITY DEFINER SET search_path FROM CURRENT SET timezone = 'UTC' SET lock_timeout = '1s' AS $$
DECLARE
    month timestamptz;
    part text;
BEGIN
    PERFORM pg_advisory_xact_lock('game_log'::regclass::oid::bigint);
    FOR ahead IN -1..2 LOOP
        month := date_trunc('month', now()) + make_interval(months => ahead);
        part := 'game_log_' || to_char(month, 'YYYY_MM');
        CONTINUE WHEN to_regclass(part) IS NOT NULL;
        -- Unlike CREATE TABLE ... PARTITION OF, attaching does not block appends.
        EXECUTE format('CREATE TABLE %I (LIKE game_log INCLUDING ALL)', part);
        EXECUTE format('ALTER TABLE game_log ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
            part, first_game_id(month), first_game_id(month + interval '1 month'));
        -- The parent's trigger does not fire for a statement that names the partition.
        EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I '
            'FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', part);
    END LOOP;
END $$;

SELECT add_log_partitions();

-- Each game at its head, derived from the log. No index covers a column that an action changes, and pages keep
-- room, so that an action rewrites its row in place.
CREATE TABLE games (
    id uuid PRIMARY KEY,
    head_ms bigint NOT NULL DEFAULT 0,
    deadline_ms bigint,
    ended_ms bigint,
    head integer NOT NULL DEFAULT 0,
    plies integer NOT NULL DEFAULT 0,
    to_act smallint NOT NULL DEFAULT 0,
    expected smallint NOT NULL DEFAULT 0,
    absent smallint NOT NULL DEFAULT 0,
    winners smallint,
    spectators boolean NOT NULL,
    seats bytea NOT NULL DEFAULT '', -- qipan.internal.v1.SeatStatuses
    game text NOT NULL,
    players bytea NOT NULL, -- 16 bytes a seat
    reason text
) WITH (fillfactor = 70);

CREATE INDEX live_games ON games (id) WHERE ended_ms IS NULL;

CREATE TABLE live_players (
    game_id uuid NOT NULL,
    player_id uuid NOT NULL,
    PRIMARY KEY (game_id, player_id)
);

CREATE INDEX live_players_by_player ON live_players (player_id, game_id);

-- The games of one commit, until NATS has acknowledged the news of it.
CREATE TABLE outbox (
    id uuid PRIMARY KEY,
    sent_ms bigint NOT NULL,
    game_ids bytea NOT NULL -- 16 bytes a game
);

-- Restarts that have been agreed, until matchmaking has arranged the new game.
CREATE TABLE restarts (
    next_game_id uuid PRIMARY KEY,
    game_id uuid NOT NULL
);

-- Endings and corrections, until matchmaking has settled them. An append only ever inserts here, so it never waits
-- for a settlement.
CREATE TABLE endings (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    game_id uuid NOT NULL,
    at_ms bigint NOT NULL,
    retry_ms bigint NOT NULL DEFAULT 0, -- set when it could not be settled
    seq integer NOT NULL,
    ending bytea NOT NULL -- qipan.internal.v1.Ending
);

CREATE INDEX endings_in_order ON endings (at_ms, seq);
CREATE INDEX endings_by_game ON endings (game_id);

-- Appends one entry to each of many games, and returns the games for which it did. An entry is appended only
-- straight after the one it was decided on, so a game that has moved on is left out and fails no other. The
-- settings pin the plan to index look-ups in the caller's order, which is what keeps batches from deadlocking.
CREATE FUNCTION append_entries(
    outbox_id uuid, ids uuid[], seqs integer[], times bigint[], previous_times bigint[],
    actors smallint[], kinds text[], actions text[], entries bytea[],
    new_plies integer[], new_to_act smallint[], new_deadlines bigint[], new_expected smallint[],
    new_absent smallint[], new_seats bytea[], new_winners smallint[], new_reasons text[],
    new_games text[], new_players bytea[], new_spectators boolean[], next_games uuid[], new_endings bytea[]
) RETURNS uuid[] LANGUAGE plpgsql
    SET lock_timeout = '1s' SET plan_cache_mode = force_generic_plan SET jit = off
    SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
DECLARE
    appended uuid[];
    is_whole boolean;
BEGIN
    IF 1 = ANY (seqs) THEN
        WITH created AS (
            INSERT INTO games (id, game, players, spectators)
            SELECT b.id, b.game, b.players, b.spectators
            FROM unnest(ids, seqs, new_games, new_players, new_spectators) AS b (id, seq, game, players, spectators)
            WHERE b.seq = 1
            ON CONFLICT DO NOTHING
            RETURNING id, players
        )
        INSERT INTO live_players
        SELECT DISTINCT id, encode(substring(players FROM start FOR 16), 'hex')::uuid
        FROM created, generate_series(1, length(players), 16) AS start;
    END IF;

    WITH moved AS (
        UPDATE games SET
            head = b.seq, head_ms = b.at, plies = b.plies, to_act = b.to_act, deadline_ms = b.deadline,
            expected = b.expected, absent = b.absent, seats = b.seats, winners = b.winners, reason = b.reason,
            ended_ms = CASE WHEN b.deadline IS NULL THEN coalesce(games.ended_ms, b.at) END
        FROM unnest(
            ids, seqs, times, previous_times, actors, kinds, actions, entries, new_plies, new_to_act,
            new_deadlines, new_expected, new_absent, new_seats, new_winners, new_reasons
        ) AS b (
            id, seq, at, previous_at, actor, kind, action, entry, plies, to_act,
            deadline, expected, absent, seats, winners, reason
        )
        WHERE games.id = b.id AND games.head = b.seq - 1 AND games.head_ms = b.previous_at
        RETURNING b.id, b.seq, b.at, b.actor, b.kind, b.action, b.entry
    ), logged AS (
        INSERT INTO game_log
        SELECT id, seq, to_timestamp(at / 1000.0::float8), actor, kind, action, entry FROM moved
    ), announced AS (
        INSERT INTO outbox
        SELECT outbox_id, max(at), string_agg(uuid_send(id), '') FROM moved HAVING count(*) > 0
    )
    SELECT coalesce(array_agg(id), '{}') INTO appended FROM moved;
    -- Spares the usual batch a search of `appended` for each of its rows.
    is_whole := cardinality(appended) = cardinality(ids);

    IF array_remove(new_reasons, NULL) <> '{}' THEN
        DELETE FROM live_players USING unnest(ids, new_reasons) AS b (id, reason)
        WHERE game_id = b.id AND b.reason IS NOT NULL AND (is_whole OR b.id = ANY (appended));
        INSERT INTO endings (game_id, at_ms, seq, ending)
        SELECT b.id, b.at, b.seq, b.ending FROM unnest(ids, times, seqs, new_endings) AS b (id, at, seq, ending)
        WHERE b.ending IS NOT NULL AND (is_whole OR b.id = ANY (appended));
    END IF;
    IF array_remove(next_games, NULL) <> '{}' THEN
        INSERT INTO restarts
        SELECT b.next, b.id FROM unnest(ids, next_games) AS b (id, next)
        WHERE b.next IS NOT NULL AND (is_whole OR b.id = ANY (appended));
    END IF;
    RETURN appended;
END $$;
