-- Requests and results are JSON, cut into pieces. Each piece is stored once, for all runs that have it.
CREATE TABLE pieces (
    id     INTEGER NOT NULL PRIMARY KEY,
    -- Of `zstd`.
    sha256 BLOB    NOT NULL UNIQUE,
    -- Before compression.
    bytes  INTEGER NOT NULL,
    -- One frame.
    zstd   BLOB    NOT NULL
) STRICT;

CREATE TABLE texts (
    run_id   TEXT    NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- `recorded` is the result in an imported file. It is never served, and goes once it is checked.
    part     TEXT    NOT NULL CHECK (part IN ('request', 'result', 'recorded')),
    position INTEGER NOT NULL,
    piece_id INTEGER NOT NULL REFERENCES pieces,
    PRIMARY KEY (run_id, part, position)
) STRICT, WITHOUT ROWID;

CREATE INDEX texts_by_piece ON texts (piece_id);

-- Pieces that no run has any more. They are erased a few at a time, which needs little room.
CREATE TABLE discarded (
    piece_id INTEGER NOT NULL PRIMARY KEY REFERENCES pieces ON DELETE CASCADE
) STRICT;

CREATE TRIGGER unused_pieces_are_discarded AFTER DELETE ON texts
WHEN NOT EXISTS (SELECT 1 FROM texts WHERE piece_id = old.piece_id)
BEGIN
    INSERT OR IGNORE INTO discarded VALUES (old.piece_id);
END;

CREATE TRIGGER used_pieces_are_kept AFTER INSERT ON texts
BEGIN
    DELETE FROM discarded WHERE piece_id = new.piece_id;
END;

CREATE TRIGGER pieces_are_immutable BEFORE UPDATE ON pieces
BEGIN
    SELECT RAISE(ABORT, 'a stored text cannot be changed');
END;

CREATE TRIGGER texts_are_immutable BEFORE UPDATE ON texts
BEGIN
    SELECT RAISE(ABORT, 'a stored text cannot be changed');
END;

-- For a link's preview, which reads no text.
ALTER TABLE runs ADD COLUMN exercise_title TEXT NOT NULL DEFAULT '';

-- For the order of first tries, and for the forecast of the wait.
ALTER TABLE pending ADD COLUMN request_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pending ADD COLUMN time_limit_s REAL NOT NULL DEFAULT 10;

-- Before the next migration, the server moves each run's texts into pieces. It leaves `request`
-- empty, and the headline in `result`.
DROP TRIGGER ended_runs_are_immutable;
