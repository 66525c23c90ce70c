-- The latest heartbeat of any replica of each service that a move needs. `outages` counts its rows below.
CREATE TABLE heartbeats (
    service text PRIMARY KEY,
    beat_ms bigint NOT NULL DEFAULT 0,
    outages bigint NOT NULL DEFAULT 0
);

INSERT INTO heartbeats (service) VALUES ('gateway'), ('projection'), ('rules');

CREATE TABLE outages (
    service text NOT NULL,
    from_ms bigint NOT NULL,
    to_ms bigint NOT NULL,
    PRIMARY KEY (service, from_ms)
);

-- A projection replica's rows in `presence` count while its lease is fresh.
CREATE TABLE leases (
    id uuid PRIMARY KEY,
    renewed_ms bigint NOT NULL
);

CREATE TABLE presence (
    game_id uuid NOT NULL,
    lease_id uuid NOT NULL,
    seats smallint NOT NULL,
    PRIMARY KEY (game_id, lease_id)
);
