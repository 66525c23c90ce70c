-- The months whose games have been moved out of the database, so that a caller can be told so.
CREATE TABLE detached_months (
    month text PRIMARY KEY, -- as 2025-01
    first_id uuid NOT NULL,
    end_id uuid NOT NULL, -- the next month's first
    entries bigint NOT NULL
);
