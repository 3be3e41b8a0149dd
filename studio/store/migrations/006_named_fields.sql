-- Rewrites each JSON array whose meaning lay in its order as an object with named fields.

-- The arrays: what each one is, the row that holds it, and its key in the list or object around it.
CREATE TEMP TABLE old_arrays (shape TEXT, owner INTEGER, place, json TEXT);

INSERT INTO old_arrays
SELECT 'stop', run, 0, stop FROM policy_runs WHERE stop IS NOT NULL
UNION ALL SELECT 'result', run, 0, result FROM policy_runs WHERE result IS NOT NULL
UNION ALL SELECT 'frozen', launches.id, key, value FROM launches, json_each(frozen)
UNION ALL SELECT 'revision game', revisions.rowid, key, value FROM revisions, json_each(details, '$.bouts')
UNION ALL SELECT 'test game', trials.id, key, value FROM trials, json_each(bouts)
UNION ALL SELECT 'finding', trials.id, key, value FROM trials, json_each(findings)
UNION ALL SELECT 'run start', id, 0, json_extract(plan, '$.options.start') FROM runs
    WHERE json_type(plan, '$.options.start') = 'array'
UNION ALL SELECT 'study start', id, 0, json_extract(plan, '$.options.start') FROM studies
    WHERE json_type(plan, '$.options.start') = 'array'
UNION ALL SELECT 'run sparring', runs.id, key, value FROM runs, json_each(plan, '$.options.sparring')
UNION ALL SELECT 'study sparring', studies.id, key, value FROM studies, json_each(plan, '$.options.sparring');

CREATE TEMP TABLE field_names (shape TEXT PRIMARY KEY, names TEXT);

INSERT INTO field_names VALUES
    ('stop', '["why", "reason", "calls"]'),
    ('result', '["run", "author", "task", "attempts", "floor", "self_score", "sloc", "cost_usd", "stop"]'),
    ('frozen', '["protocol", "lessons"]'),
    ('revision game', '["game", "red", "blue"]'),
    ('test game', '["game", "red", "blue", "side", "seed", "winner", "sentence"]'),
    ('finding', '["rule", "severity", "file", "line", "message"]'),
    ('run start', '["digest", "name"]'),
    ('study start', '["digest", "name"]'),
    ('run sparring', '["digest", "name"]'),
    ('study sparring', '["digest", "name"]');

-- Each value is copied as text, since SQLite would round a float to 15 digits and cut a string at a NUL. Given two
-- paths, json_extract returns "[VALUE,null]" with the value as it was written. The -> operator needs SQLite 3.38.
CREATE TEMP TABLE new_objects AS
SELECT shape, owner, place, (
    SELECT '{' || group_concat('"' || name || '": ' || substr(pair, 2, length(pair) - 7), ', ') || '}'
    FROM (
        SELECT field.value AS name, json_extract(old_arrays.json, '$[' || field.key || ']', '$[99]') AS pair
        FROM json_each(names) AS field WHERE field.key < json_array_length(old_arrays.json)
    )
) AS json
FROM old_arrays JOIN field_names USING (shape) ORDER BY old_arrays.rowid;

CREATE INDEX temp.new_objects_in_order ON new_objects (shape, owner);

CREATE TEMP TABLE new_lists AS
SELECT shape, owner, '[' || group_concat(json, ', ') || ']' AS json
FROM (SELECT * FROM new_objects ORDER BY shape, owner, rowid) GROUP BY shape, owner;

UPDATE policy_runs SET stop = json FROM new_objects WHERE shape = 'stop' AND owner = run;

UPDATE policy_runs SET result = json FROM new_objects WHERE shape = 'result' AND owner = run;

UPDATE launches SET frozen = (
    SELECT json_group_object(place, json(json)) FROM new_objects WHERE shape = 'frozen' AND owner = id
);

UPDATE revisions SET details = json_set(details, '$.bouts', json(json))
FROM new_lists WHERE shape = 'revision game' AND owner = revisions.rowid;

UPDATE trials SET bouts = json FROM new_lists WHERE shape = 'test game' AND owner = id;

UPDATE trials SET findings = json FROM new_lists WHERE shape = 'finding' AND owner = id;

UPDATE runs SET plan = json_set(plan, '$.options.start', json(json))
FROM new_objects WHERE shape = 'run start' AND owner = id;

UPDATE studies SET plan = json_set(plan, '$.options.start', json(json))
FROM new_objects WHERE shape = 'study start' AND owner = id;

UPDATE runs SET plan = json_set(plan, '$.options.sparring', json(json))
FROM new_lists WHERE shape = 'run sparring' AND owner = id;

UPDATE studies SET plan = json_set(plan, '$.options.sparring', json(json))
FROM new_lists WHERE shape = 'study sparring' AND owner = id;

DROP TABLE old_arrays;

DROP TABLE field_names;

DROP TABLE new_objects;

DROP TABLE new_lists;
