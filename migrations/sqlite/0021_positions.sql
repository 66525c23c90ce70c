-- The Postgres migration of the same name describes these tables.

CREATE TABLE position_segments (
    id blob PRIMARY KEY,
    after_number integer NOT NULL,
    through_number integer NOT NULL,
    bytes integer NOT NULL,
    changed_ms integer NOT NULL,
    state text NOT NULL,
    games blob NOT NULL
);

CREATE TABLE position_blocks (
    segment_id blob NOT NULL,
    first_key integer NOT NULL,
    last_key integer NOT NULL,
    block blob NOT NULL,
    PRIMARY KEY (segment_id, last_key)
);

CREATE TABLE position_lease (
    id integer PRIMARY KEY CHECK (id = 1),
    holder blob,
    until_ms integer NOT NULL
);

INSERT INTO position_lease VALUES (1, NULL, 0);

CREATE INDEX finished_corrections ON finished_games (number) WHERE corrected;
