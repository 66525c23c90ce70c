-- The Postgres migration of the same name describes this table.

CREATE TABLE detached_months (
    month text PRIMARY KEY,
    first_id blob NOT NULL,
    end_id blob NOT NULL,
    entries integer NOT NULL
);
