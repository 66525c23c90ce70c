-- Whether the token's life was bounded by its maker's session. One that was not calls as a player, whatever its role.
ALTER TABLE api_tokens ADD COLUMN role_is_bounded boolean NOT NULL DEFAULT false;

-- If set, the row revokes every token that `qipan token` made for the player up to this time, and not one API token.
ALTER TABLE revocations ADD COLUMN issued_through_ms bigint;
