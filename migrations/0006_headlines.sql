-- Fails unless every text has moved, so that nothing is lost when a tool applies the migrations alone.
CREATE TABLE unmoved (runs INTEGER NOT NULL CHECK (runs = 0));
INSERT INTO unmoved SELECT count(*) FROM runs WHERE request != '';
DROP TABLE unmoved;

ALTER TABLE runs DROP COLUMN request;
ALTER TABLE imports DROP COLUMN recorded;
-- JSON: the verdict and its sentence.
ALTER TABLE runs RENAME COLUMN result TO headline;

CREATE TRIGGER ended_runs_are_immutable BEFORE UPDATE ON runs WHEN old.ended_ms IS NOT NULL
BEGIN
    SELECT RAISE(ABORT, 'a run that has ended cannot be changed');
END;
