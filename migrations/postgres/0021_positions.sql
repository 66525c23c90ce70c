-- The position index, derived from finished games' logs. Each ready segment holds the games whose results are numbered in
-- (after_number, through_number], and together they cover the feed from its start. A segment never changes: neighbours
-- are merged into a new one.
CREATE TABLE position_segments (
    id uuid PRIMARY KEY,
    after_number bigint NOT NULL,
    through_number bigint NOT NULL,
    bytes bigint NOT NULL, -- of its blocks
    changed_ms bigint NOT NULL,
    state text NOT NULL, -- draft, ready or retired
    games bytea NOT NULL -- qipan.internal.v1.SegmentGames
);

-- About a hundred positions to a row, since a row of its own would cost each position three times its size.
CREATE TABLE position_blocks (
    segment_id uuid NOT NULL,
    first_key bigint NOT NULL,
    last_key bigint NOT NULL,
    block bytea NOT NULL, -- qipan.internal.v1.PositionBlock
    PRIMARY KEY (segment_id, last_key)
);

-- Compressing a popular position's block would cost more time than it saves.
ALTER TABLE position_blocks ALTER COLUMN block SET STORAGE EXTERNAL;

-- The lease of the one process that may write those two tables.
CREATE TABLE position_lease (
    id smallint PRIMARY KEY CHECK (id = 1),
    holder uuid,
    until_ms bigint NOT NULL
);

INSERT INTO position_lease VALUES (1, NULL, 0);

CREATE INDEX finished_corrections ON finished_games (number) WHERE corrected;
