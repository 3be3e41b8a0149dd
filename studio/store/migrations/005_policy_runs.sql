-- How many characters of the previous call's prompt come before this one's `prompt`.
ALTER TABLE calls ADD COLUMN shared INTEGER NOT NULL DEFAULT 0;

CREATE TABLE launches (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL, -- the same for plans that would ask the same questions
    plan TEXT NOT NULL, -- JSON, which never holds a key
    frozen TEXT NOT NULL, -- JSON: each task's protocol and lessons when it was planned
    state TEXT NOT NULL DEFAULT 'waiting',
    reason TEXT NOT NULL DEFAULT '',
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- Its state, calls and spending are those of its row in runs.
CREATE TABLE policy_runs (
    run INTEGER PRIMARY KEY REFERENCES runs,
    launch INTEGER REFERENCES launches, -- NULL for a person's
    author TEXT NOT NULL,
    task TEXT NOT NULL,
    tag TEXT NOT NULL,
    shielded INTEGER NOT NULL,
    stop TEXT, -- JSON, once the author has stopped
    result TEXT -- JSON, once every attempt is measured: all that a leaderboard needs
);

CREATE INDEX policy_runs_by_launch ON policy_runs (launch);

CREATE VIEW design_runs AS SELECT * FROM runs WHERE id NOT IN (SELECT run FROM policy_runs);

CREATE TABLE policy_attempts (
    run INTEGER NOT NULL REFERENCES policy_runs,
    number INTEGER NOT NULL,
    call INTEGER NOT NULL,
    analysis TEXT NOT NULL,
    policy TEXT NOT NULL,
    trials TEXT NOT NULL,
    self_report TEXT NOT NULL,
    PRIMARY KEY (run, number)
);

-- On the measurement seeds.
CREATE TABLE measurements (
    task TEXT NOT NULL,
    tag TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the policy's source
    details TEXT NOT NULL, -- JSON: score, interval, episodes, fault and flags
    PRIMARY KEY (task, tag, digest)
);

CREATE TABLE floors (
    tag TEXT PRIMARY KEY,
    score REAL NOT NULL
) WITHOUT ROWID;

CREATE TABLE lessons (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES policy_runs,
    state TEXT NOT NULL DEFAULT 'proposed', -- proposed, approved or rejected
    details TEXT NOT NULL -- JSON: advice, scope, diff and measured change
);
