-- The players of each match, so that a game counts toward their limit from the moment that it is agreed.
CREATE TABLE match_players (
    game_id blob NOT NULL REFERENCES matches ON DELETE CASCADE,
    player_id blob NOT NULL,
    players blob NOT NULL, -- all of them, 16 bytes a seat
    PRIMARY KEY (game_id, player_id)
);

CREATE INDEX matches_by_player ON match_players (player_id);

-- Until when a player who has a seat in a room counts as being there.
CREATE TABLE room_presence (
    room_id blob NOT NULL REFERENCES rooms ON DELETE CASCADE,
    player_id blob NOT NULL,
    stream_id blob NOT NULL, -- zeros for the player's other calls
    until_ms bigint NOT NULL,
    PRIMARY KEY (room_id, player_id, stream_id)
);

-- Each player's recent aborts and no-shows, and the wait before a rated game that they have earned.
CREATE TABLE cooldowns (
    player_id blob PRIMARY KEY,
    forgiven_ms bigint NOT NULL, -- when the last of them will have been forgiven
    until_ms bigint NOT NULL
);
