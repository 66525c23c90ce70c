-- The Postgres migration of the same name describes these tables.

CREATE TABLE players (
    id blob PRIMARY KEY,
    display_name text NOT NULL,
    created_ms integer NOT NULL
);
