-- The Postgres migration of the same name describes these tables.

CREATE TABLE results_head (
    number integer NOT NULL,
    settled_ms integer NOT NULL
);

INSERT INTO results_head VALUES (0, 0);

CREATE TABLE results (
    number integer PRIMARY KEY,
    settled_ms integer NOT NULL,
    game_id blob NOT NULL,
    seq integer NOT NULL,
    organiser_id blob,
    game text NOT NULL,
    result blob NOT NULL,
    effects blob NOT NULL,
    UNIQUE (game_id, seq)
);

CREATE INDEX results_by_game ON results (game, number);
CREATE INDEX results_by_organiser ON results (organiser_id, number) WHERE organiser_id IS NOT NULL;

CREATE TABLE ratings (
    player_id blob NOT NULL,
    game text NOT NULL,
    rating real NOT NULL,
    deviation real NOT NULL,
    volatility real NOT NULL,
    games integer NOT NULL CHECK (games >= 0),
    as_of_ms integer NOT NULL,
    established_until_ms integer,
    PRIMARY KEY (player_id, game)
);

CREATE INDEX leaders ON ratings (game, rating, player_id) WHERE established_until_ms IS NOT NULL;

CREATE TABLE rating_history (
    player_id blob NOT NULL,
    game text NOT NULL,
    result_number integer NOT NULL,
    game_id blob NOT NULL,
    settled_ms integer NOT NULL,
    rating_before real NOT NULL,
    rating_after real NOT NULL,
    deviation_before real NOT NULL,
    deviation_after real NOT NULL,
    correction boolean NOT NULL,
    PRIMARY KEY (player_id, game, result_number)
);

CREATE TABLE wallets (
    player_id blob PRIMARY KEY,
    entries integer NOT NULL,
    balance integer NOT NULL CHECK (balance >= 0)
);

CREATE TABLE coin_ledger (
    player_id blob NOT NULL,
    number integer NOT NULL,
    at_ms integer NOT NULL,
    amount integer NOT NULL,
    balance integer NOT NULL CHECK (balance >= 0),
    game_id blob,
    kind text NOT NULL,
    PRIMARY KEY (player_id, number)
);
