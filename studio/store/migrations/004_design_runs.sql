CREATE TABLE studies (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL, -- JSON
    state TEXT NOT NULL DEFAULT 'waiting', -- waiting, running, suspended or finished
    reason TEXT NOT NULL DEFAULT '',
    top_three TEXT REFERENCES tournaments (name),
    champions TEXT REFERENCES tournaments (name),
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL, -- the same for plans that would ask the same questions
    plan TEXT NOT NULL, -- JSON, which never holds a key
    study INTEGER REFERENCES studies,
    repeat INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL DEFAULT 0, -- 1 while its study's plan has no place for it
    state TEXT NOT NULL DEFAULT 'waiting',
    reason TEXT NOT NULL DEFAULT '', -- why it is suspended, or has no artifact
    artifact INTEGER, -- a revision's number
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (study, identity, repeat)
);

CREATE TABLE calls (
    run INTEGER NOT NULL REFERENCES runs,
    number INTEGER NOT NULL,
    ending TEXT, -- NULL until it is answered
    prompt TEXT NOT NULL,
    reply TEXT,
    PRIMARY KEY (run, number)
);

-- Written before the request is sent, with its worst case, which stands if the process dies.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    call INTEGER NOT NULL,
    settled INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    cost_usd REAL, -- NULL if the price is unknown
    details TEXT NOT NULL, -- JSON: tokens by kind, seconds and any failure
    began TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE INDEX attempts_by_run ON attempts (run);

-- Tool results, and whatever else a harness must not do twice.
CREATE TABLE memos (
    run INTEGER NOT NULL REFERENCES runs,
    call INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, -- JSON
    UNIQUE (run, call, key)
);

CREATE TABLE revisions (
    run INTEGER NOT NULL REFERENCES runs,
    number INTEGER NOT NULL,
    call INTEGER NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    bot TEXT REFERENCES bots,
    details TEXT NOT NULL, -- JSON: name, notes, rationale, feedback, findings and games
    PRIMARY KEY (run, number)
);

-- The hosts to which the user has agreed to send a key.
CREATE TABLE key_consents (
    key_name TEXT NOT NULL,
    host TEXT NOT NULL,
    PRIMARY KEY (key_name, host)
) WITHOUT ROWID;
