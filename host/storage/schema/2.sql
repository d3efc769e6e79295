-- The tables of game.db, format 2. docs/storage.md explains them.
-- A `checksum` is the XXH3-64 hash of the row's `bytes`, `seed` or `token`. Times are nanoseconds since 1970,
-- except in `clock`. A column that format 1 lacks has a default, which is what a migrated row gets.

CREATE TABLE game (
  seed BLOB NOT NULL,
  checksum INTEGER NOT NULL
);

-- Whatever a host sets that is no part of the game's state.
CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;

-- Everyone who has ever joined. `seats` says who is in the game.
CREATE TABLE tokens (
  player TEXT PRIMARY KEY,
  token TEXT NOT NULL,
  checksum INTEGER NOT NULL
) WITHOUT ROWID;

-- Those that `seat --new-token` has shut out. Stored reports still quote them.
CREATE TABLE former_tokens (
  player TEXT NOT NULL REFERENCES tokens,
  token TEXT NOT NULL,
  PRIMARY KEY (player, token)
) WITHOUT ROWID;

-- One row: the time for the orders that are now wanted. Times are seconds since 1970, or 0 for none.
CREATE TABLE clock (
  turn INTEGER NOT NULL DEFAULT 0,
  wait INTEGER NOT NULL DEFAULT 0,  -- the entry at which the turn waits, or 0 between turns
  opened INTEGER NOT NULL DEFAULT 0,
  scheduled INTEGER NOT NULL DEFAULT 0,
  extension INTEGER NOT NULL DEFAULT 0,
  held INTEGER NOT NULL DEFAULT 0,
  paused INTEGER NOT NULL DEFAULT 0
);
INSERT INTO clock DEFAULT VALUES;

-- The turns in which a person should have sent orders and did not. Pruning keeps them.
CREATE TABLE missed_turns (
  player TEXT NOT NULL REFERENCES tokens,
  turn INTEGER NOT NULL,
  PRIMARY KEY (player, turn)
) WITHOUT ROWID;

-- The source of each version of the rules.
CREATE TABLE rule_files (
  rules INTEGER NOT NULL,
  kind TEXT NOT NULL,           -- phases, source, table, guide, picture, or option, whose path is its name
  path TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (rules, kind, path)
);

-- Each change to the game. The last entry that is not undone is the game as it stands.
CREATE TABLE history (
  entry INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,           -- new, run, join, load, upgrade or seat
  argument TEXT NOT NULL,       -- lines: what an upgrade dropped, or what `seat` did and to whom
  rules INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  turn_name TEXT NOT NULL,
  waiting_step TEXT NOT NULL,   -- empty between turns
  asking INTEGER NOT NULL DEFAULT 0,  -- whether it waits for answers, and not for priority
  game_over INTEGER NOT NULL,
  max_depth INTEGER NOT NULL,
  max_rounds INTEGER NOT NULL,
  max_waves INTEGER NOT NULL,
  max_priority_orders INTEGER NOT NULL,
  max_steps INTEGER NOT NULL,
  time INTEGER NOT NULL,
  pbml_release TEXT NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0,
  format INTEGER NOT NULL DEFAULT 2  -- that of the database when the entry was made
);
CREATE INDEX history_by_turn ON history (turn);

-- The state after each entry, cut into parts.
CREATE TABLE snapshots (
  entry INTEGER NOT NULL,
  part INTEGER NOT NULL,
  base INTEGER NOT NULL DEFAULT 0,         -- the entry from which this is a delta, or 0 if it is whole
  deltas INTEGER NOT NULL DEFAULT 0,       -- how many have been made from that base, with this one
  delta_bytes INTEGER NOT NULL DEFAULT 0,  -- their size in all
  bytes BLOB NOT NULL,
  PRIMARY KEY (entry, part)
);

-- The players after each entry, so that asking about them needs no snapshot.
CREATE TABLE seats (
  entry INTEGER NOT NULL REFERENCES history,
  seat INTEGER NOT NULL,
  player TEXT NOT NULL REFERENCES tokens,
  bot INTEGER NOT NULL,
  playing INTEGER NOT NULL,
  must_order INTEGER NOT NULL,
  winner INTEGER NOT NULL,
  sees TEXT NOT NULL DEFAULT '',  -- 1 or 0 for each seat: whether this player knows of that one; empty if migrated
  PRIMARY KEY (entry, seat)
) WITHOUT ROWID;

CREATE TABLE reports (
  entry INTEGER NOT NULL,
  player TEXT NOT NULL REFERENCES tokens,
  format TEXT NOT NULL,
  base INTEGER NOT NULL DEFAULT 0,  -- these three are as in `snapshots`
  deltas INTEGER NOT NULL DEFAULT 0,  -- or below 0, for how many more entries no delta is tried
  delta_bytes INTEGER NOT NULL DEFAULT 0,
  checksum INTEGER NOT NULL,
  bytes BLOB NOT NULL,          -- one zstd frame
  PRIMARY KEY (entry, player, format)
);

-- Every sheet of orders that was taken, as it came.
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  turn INTEGER NOT NULL,
  player TEXT NOT NULL REFERENCES tokens,
  status TEXT NOT NULL,         -- pending, used or replaced
  entry INTEGER REFERENCES history,  -- the run that used them
  run INTEGER NOT NULL,         -- of orders that `undo` put back: the run of the turn that is to read them; else 0
  source TEXT NOT NULL,         -- `bot` for what a built-in bot chose: each occasion's lines, and then `end`
  worth INTEGER NOT NULL DEFAULT 2,  -- 0 if every line is refused, 1 if there is none, 2 if any is good
  ready INTEGER NOT NULL DEFAULT 1,  -- 0 if they are saved for the deadline, while their player is still awaited
  request TEXT NOT NULL DEFAULT '',  -- the sender's key, by which a second attempt is known
  time INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  bytes BLOB NOT NULL
);
CREATE INDEX orders_by_turn ON orders (turn, status);

-- Files of the inbox that a run has read, and that may not yet have been removed.
CREATE TABLE receipts (
  name TEXT PRIMARY KEY,
  modified INTEGER NOT NULL,
  checksum INTEGER NOT NULL
) WITHOUT ROWID;

-- What players write to one another.
CREATE TABLE letters (
  id INTEGER PRIMARY KEY,
  turn INTEGER NOT NULL,
  sender TEXT NOT NULL REFERENCES tokens,
  recipients TEXT NOT NULL,     -- a line for each; empty if it is to all
  request TEXT NOT NULL,        -- as in `orders`
  time INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX letters_by_sender ON letters (sender, time);

-- Who may read each letter, its sender too. Each player's are numbered from 1, so that no gap betrays another's.
CREATE TABLE letter_readers (
  player TEXT NOT NULL REFERENCES tokens,
  number INTEGER NOT NULL,
  letter INTEGER NOT NULL REFERENCES letters,
  PRIMARY KEY (player, number)
) WITHOUT ROWID;
