-- The Postgres migration of the same name describes these tables.

CREATE TABLE ratings (
    game text NOT NULL,
    player_id blob NOT NULL,
    rating real NOT NULL,
    deviation real NOT NULL,
    volatility real NOT NULL,
    games integer NOT NULL,
    played_ms integer NOT NULL,
    PRIMARY KEY (player_id, game)
);
