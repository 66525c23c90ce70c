-- The last result of the feed, in one row. Settling locks it, so results are numbered in the order of their commits
-- and no two transactions work on one rating or wallet.
CREATE TABLE results_head (
    number bigint NOT NULL,
    settled_ms bigint NOT NULL
);

INSERT INTO results_head VALUES (0, 0);

-- The feed: each ending and correction that has been settled, numbered from 1 without gaps.
CREATE TABLE results (
    number bigint PRIMARY KEY,
    settled_ms bigint NOT NULL,
    game_id uuid NOT NULL,
    seq integer NOT NULL,
    organiser_id uuid,
    game text NOT NULL,
    result bytea NOT NULL, -- qipan.v1.GameResult
    effects bytea NOT NULL, -- qipan.internal.v1.Effects
    UNIQUE (game_id, seq)
);

CREATE INDEX results_by_game ON results (game, number);
CREATE INDEX results_by_organiser ON results (organiser_id, number) WHERE organiser_id IS NOT NULL;

-- On the Glicko scale. The deviation is that at as_of_ms, and grows from then on.
CREATE TABLE ratings (
    player_id uuid NOT NULL,
    game text NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    games integer NOT NULL CHECK (games >= 0),
    as_of_ms bigint NOT NULL,
    established_until_ms bigint, -- when idleness will make it provisional; null if it is so already
    PRIMARY KEY (player_id, game)
);

CREATE INDEX leaders ON ratings (game, rating, player_id) WHERE established_until_ms IS NOT NULL;

CREATE TABLE rating_history (
    player_id uuid NOT NULL,
    game text NOT NULL,
    result_number bigint NOT NULL,
    game_id uuid NOT NULL,
    settled_ms bigint NOT NULL,
    rating_before double precision NOT NULL,
    rating_after double precision NOT NULL,
    deviation_before double precision NOT NULL,
    deviation_after double precision NOT NULL,
    correction boolean NOT NULL,
    PRIMARY KEY (player_id, game, result_number)
);

-- The last line of each player's ledger.
CREATE TABLE wallets (
    player_id uuid PRIMARY KEY,
    entries bigint NOT NULL,
    balance bigint NOT NULL CHECK (balance >= 0)
);

CREATE TABLE coin_ledger (
    player_id uuid NOT NULL,
    number bigint NOT NULL,
    at_ms bigint NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL CHECK (balance >= 0),
    game_id uuid,
    kind text NOT NULL, -- grant, game or correction
    PRIMARY KEY (player_id, number)
);
