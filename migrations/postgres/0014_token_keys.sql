-- What tokens are accepted, as the accounts replicas announce it: an Ed25519 public key in base64url, or `shared` for
-- the token secret.
CREATE TABLE token_keys (
    key text PRIMARY KEY,
    announced_ms bigint NOT NULL
);
