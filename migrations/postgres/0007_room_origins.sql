-- The finished game, and the ply of it, from which a room's game carries on.
ALTER TABLE rooms ADD COLUMN origin_id uuid;
ALTER TABLE rooms ADD COLUMN origin_ply bigint;
