CREATE TABLE players (
    id uuid PRIMARY KEY,
    display_name text NOT NULL,
    created_ms bigint NOT NULL
);
