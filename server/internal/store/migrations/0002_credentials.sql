-- +goose Up

-- What opens a guest's account when its tokens no longer do.
CREATE TABLE credentials (
    hash    TEXT PRIMARY KEY, -- SHA-256, in hex
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    made    BIGINT NOT NULL,
    held    BOOLEAN NOT NULL  -- the guest is known to have it
);
CREATE INDEX credentials_account ON credentials (account);
