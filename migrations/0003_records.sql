-- What is kept beside runs, whose own rows never change once they have ended.
CREATE TABLE captions (
    run_id TEXT NOT NULL PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    title  TEXT NOT NULL,
    notes  TEXT NOT NULL
) STRICT;

CREATE TABLE imports (
    run_id   TEXT NOT NULL PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    -- JSON.
    origin   TEXT NOT NULL,
    -- The file's result, as JSON. It is never served, and is dropped once it has been checked.
    recorded TEXT
) STRICT;

CREATE TABLE comparisons (
    id           TEXT    NOT NULL PRIMARY KEY,
    token_sha256 BLOB    NOT NULL,
    created_ms   INTEGER NOT NULL,
    -- A JSON list of ids. A comparison outlives a run that is deleted.
    runs         TEXT    NOT NULL,
    title        TEXT    NOT NULL,
    notes        TEXT    NOT NULL
) STRICT;

-- Runs and comparisons that are gone, so that their links can say so.
CREATE TABLE deletions (
    id         TEXT    NOT NULL PRIMARY KEY,
    deleted_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
