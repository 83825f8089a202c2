-- What the language model was asked on each day, so that a restart does not renew the budget.
CREATE TABLE model_spending (
    -- Since 1970, in UTC.
    day      INTEGER NOT NULL PRIMARY KEY,
    requests INTEGER NOT NULL CHECK (requests >= 0),
    tokens   INTEGER NOT NULL CHECK (tokens >= 0)
) STRICT;
