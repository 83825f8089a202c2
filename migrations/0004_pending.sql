-- Whether the result was computed for another, identical run.
ALTER TABLE runs ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;

-- What the queue needs after a restart. A row goes when its run ends, and the address with it.
CREATE TABLE pending (
    run_id        TEXT    NOT NULL PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    address       TEXT    NOT NULL,
    client        INTEGER NOT NULL,
    -- Of the request, if it may share a computation.
    fingerprint   BLOB,
    -- Whether the extra worker may take it.
    may_try       INTEGER NOT NULL,
    -- How many servers died while it was running.
    server_deaths INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

INSERT INTO pending SELECT id, '0.0.0.0', 0, NULL, 0, 0 FROM runs WHERE ended_ms IS NULL;

CREATE TRIGGER ended_runs_are_not_pending AFTER UPDATE OF ended_ms ON runs
WHEN new.ended_ms IS NOT NULL
BEGIN
    DELETE FROM pending WHERE run_id = new.id;
END;
