-- +goose Up

-- The database's own id, and the ids of what it belongs with.
CREATE TABLE identities (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
