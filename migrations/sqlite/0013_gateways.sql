-- The latest heartbeat of each gateway. `heartbeats` has only that of any of them.
CREATE TABLE gateways (
    id blob PRIMARY KEY,
    beat_ms integer NOT NULL
);

-- SQLite serves one process, so this stays empty, and `presence` needs no `routes`.
-- When a seat's only streams ran through a gateway that had gone silent. While that lasts, `to_ms` is in the future.
CREATE TABLE cutoffs (
    game_id blob NOT NULL,
    seat integer NOT NULL,
    from_ms integer NOT NULL,
    to_ms integer NOT NULL,
    gateway_id blob NOT NULL,
    PRIMARY KEY (game_id, seat, from_ms)
);
