-- Each player's rating in each game, on the Glicko scale, as of their last rated game.
CREATE TABLE ratings (
    game text NOT NULL,
    player_id uuid NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    games integer NOT NULL,
    played_ms bigint NOT NULL,
    PRIMARY KEY (player_id, game)
);
