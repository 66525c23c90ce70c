-- The latest heartbeat of each gateway. `heartbeats` has only that of any of them.
CREATE TABLE gateways (
    id uuid PRIMARY KEY,
    beat_ms bigint NOT NULL
);

-- The gateway of each stream, as 16 bytes of its id and a byte of its seats.
ALTER TABLE presence ADD COLUMN routes bytea NOT NULL DEFAULT '';

-- When a seat's only streams ran through a gateway that had gone silent. While that lasts, `to_ms` is in the future.
CREATE TABLE cutoffs (
    game_id uuid NOT NULL,
    seat smallint NOT NULL,
    from_ms bigint NOT NULL,
    to_ms bigint NOT NULL,
    gateway_id uuid NOT NULL,
    PRIMARY KEY (game_id, seat, from_ms)
);
