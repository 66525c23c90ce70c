-- The Postgres migration of the same name describes these tables.

CREATE TABLE heartbeats (
    service text PRIMARY KEY,
    beat_ms integer NOT NULL DEFAULT 0,
    outages integer NOT NULL DEFAULT 0
);

INSERT INTO heartbeats (service) VALUES ('gateway'), ('projection'), ('rules');

CREATE TABLE outages (
    service text NOT NULL,
    from_ms integer NOT NULL,
    to_ms integer NOT NULL,
    PRIMARY KEY (service, from_ms)
);

CREATE TABLE leases (
    id blob PRIMARY KEY,
    renewed_ms integer NOT NULL
);

CREATE TABLE presence (
    game_id blob NOT NULL,
    lease_id blob NOT NULL,
    seats integer NOT NULL,
    PRIMARY KEY (game_id, lease_id)
);
