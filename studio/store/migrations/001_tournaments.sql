CREATE TABLE bots (
    digest TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    xml TEXT NOT NULL,
    controller TEXT,
    notes TEXT NOT NULL, -- JSON: author, model, harness and design notes
    added TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    red TEXT NOT NULL REFERENCES bots,
    blue TEXT NOT NULL REFERENCES bots,
    seed INTEGER NOT NULL,
    winner TEXT NOT NULL,
    reason TEXT NOT NULL,
    ticks INTEGER NOT NULL,
    hit_limit INTEGER NOT NULL
);

-- Apart from games, so that standings read only small rows.
CREATE TABLE game_details (
    game INTEGER PRIMARY KEY REFERENCES games,
    max_t INTEGER NOT NULL,
    settings TEXT NOT NULL, -- JSON
    platform TEXT NOT NULL,
    result TEXT NOT NULL, -- JSON
    played TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE recordings (
    game INTEGER PRIMARY KEY REFERENCES games,
    contents BLOB NOT NULL
);

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    format TEXT NOT NULL,
    seeds INTEGER NOT NULL,
    max_t INTEGER NOT NULL,
    settings TEXT NOT NULL, -- JSON
    keep_recordings INTEGER NOT NULL,
    platform TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    name TEXT NOT NULL,
    bot TEXT REFERENCES bots, -- NULL if its files could not be read
    notes TEXT NOT NULL, -- JSON; two entrants may have the same contents
    group_name TEXT NOT NULL,
    challenger INTEGER NOT NULL,
    status TEXT NOT NULL, -- pending, qualified or failed
    reason TEXT NOT NULL,
    UNIQUE (tournament, name)
);

CREATE TABLE qualifying_games (
    entrant INTEGER NOT NULL REFERENCES entrants,
    game INTEGER NOT NULL REFERENCES games,
    PRIMARY KEY (entrant, game)
) WITHOUT ROWID;

CREATE TABLE fixtures (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    stage TEXT NOT NULL,
    red INTEGER NOT NULL REFERENCES entrants,
    blue INTEGER NOT NULL REFERENCES entrants,
    seed INTEGER NOT NULL,
    scheduled INTEGER NOT NULL DEFAULT 1, -- 0 once a changed earlier stage sends others through
    game INTEGER REFERENCES games,
    failure TEXT, -- why we could not play it
    UNIQUE (tournament, stage, red, blue, seed)
);

-- Only ever added to. A reversal is a ruling of its own.
CREATE TABLE rulings (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    kind TEXT NOT NULL, -- overrule, void, rematch, disqualify or reverse
    reason TEXT NOT NULL,
    fixture INTEGER REFERENCES fixtures,
    entrant INTEGER REFERENCES entrants,
    winner TEXT,
    game INTEGER REFERENCES games,
    reverses INTEGER UNIQUE REFERENCES rulings,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
