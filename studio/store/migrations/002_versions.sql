-- The texts of a design, each time that they were tested.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    design TEXT NOT NULL, -- a sample's name, or the path of a bot
    bot TEXT NOT NULL REFERENCES bots,
    kept TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (design, bot)
);

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES versions,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    tone TEXT NOT NULL, -- good, bad or neutral
    bouts TEXT NOT NULL, -- JSON: ids of games, with the names that they were played under
    findings TEXT NOT NULL -- JSON
);

CREATE INDEX trials_by_version ON trials (version);
