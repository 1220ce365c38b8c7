-- What the user made. Every table of this group has the key `id`, and changes only through `undo.Change`.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    cells TEXT NOT NULL,   -- JSON: a text for each column; may end early
    off INTEGER NOT NULL,  -- 1: never printed
    seen TEXT NOT NULL,    -- JSON: the findings that the user has accepted
    notes TEXT NOT NULL    -- JSON: findings that only the imported file could show
);
CREATE TABLE ticks (id INTEGER PRIMARY KEY);
CREATE TABLE history (id INTEGER PRIMARY KEY, marks TEXT NOT NULL);  -- "2026:sent 2027:mourning"
CREATE TABLE returns (id INTEGER PRIMARY KEY, postal_code TEXT NOT NULL, address TEXT NOT NULL);  -- where mail came back from
CREATE TABLE adjustments (id INTEGER PRIMARY KEY, by_design TEXT NOT NULL);
CREATE TABLE designs (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, keys TEXT NOT NULL);
CREATE TABLE senders (id TEXT PRIMARY KEY, keys TEXT NOT NULL);
CREATE TABLE printers (id TEXT PRIMARY KEY, keys TEXT NOT NULL);
CREATE TABLE files (id TEXT PRIMARY KEY, digest TEXT NOT NULL);
CREATE TABLE optouts (id TEXT PRIMARY KEY, digest TEXT NOT NULL);
CREATE TABLE mailings (id TEXT PRIMARY KEY, title TEXT NOT NULL, year INTEGER NOT NULL, pieces INTEGER NOT NULL);
CREATE TABLE settings (id TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The content of files, kept while a row or a step of undo names it.
CREATE TABLE blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL);

-- Undo. `other` is the row as it is on the other side of the step, as JSON, or NULL where there is none.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    run TEXT,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE step_rows (
    step INTEGER NOT NULL,
    tbl TEXT NOT NULL,
    key NOT NULL,
    other TEXT,
    PRIMARY KEY (step, tbl, key)
) WITHOUT ROWID;
CREATE TABLE state (id TEXT PRIMARY KEY, value);
INSERT INTO state VALUES ('revision', 0), ('checked_with', ''), ('adjusted_with', '');

-- What the engine makes of each person. All of it can be worked out again. `checking.py` adds the other indexes.
CREATE TABLE checks (
    id INTEGER PRIMARY KEY,
    status TEXT NOT NULL,
    own_status TEXT NOT NULL,  -- before other people's rows are considered
    name TEXT NOT NULL,
    name_order TEXT NOT NULL,
    postal_code TEXT NOT NULL,
    address TEXT NOT NULL,
    barcoded INTEGER NOT NULL,
    lot INTEGER,
    identity TEXT NOT NULL,
    haystack TEXT NOT NULL,
    namesake TEXT NOT NULL,    -- the name as opt-outs compare it
    opts_out INTEGER NOT NULL  -- 1: which holds for this person's other rows too, at any address
);
CREATE INDEX checks_opting_out ON checks (namesake) WHERE opts_out;
CREATE TABLE findings (
    person INTEGER NOT NULL,
    code TEXT NOT NULL,
    found TEXT NOT NULL,
    suggested TEXT NOT NULL,
    level INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    other INTEGER          -- the person whom a finding about two people names
);
CREATE INDEX findings_by_person ON findings (person);
CREATE INDEX findings_to_look ON findings (person) WHERE level >= 2 AND NOT seen;  -- warnings and errors
CREATE TABLE stale_people (id INTEGER PRIMARY KEY);
CREATE TABLE stale_lots (id INTEGER PRIMARY KEY);
