-- Runs after the rows of a database of format 1 have been copied into the current tables.

UPDATE history SET format = 1;

INSERT INTO missed_turns (player, turn)
SELECT DISTINCT seats.player, ended.turn
FROM history AS ended
JOIN seats ON seats.entry = (SELECT max(entry) FROM history WHERE turn = ended.turn - 1 AND NOT undone)
WHERE ended.kind = 'run' AND ended.waiting_step = '' AND NOT ended.undone AND seats.must_order AND NOT seats.bot
  AND NOT EXISTS (SELECT 1 FROM orders JOIN history USING (entry)
                  WHERE orders.turn = ended.turn AND player = seats.player AND source != 'deadline' AND NOT undone);

-- The setting held the turn, the entry of the wait, and the time, with spaces between them.
UPDATE clock SET (turn, wait, opened) = (
  SELECT CAST(value AS INTEGER), CAST(rest AS INTEGER), CAST(substr(rest, instr(rest, ' ') + 1) AS INTEGER)
  FROM (SELECT value, substr(value, instr(value, ' ') + 1) AS rest FROM settings WHERE name = 'orders open'))
WHERE EXISTS (SELECT 1 FROM settings WHERE name = 'orders open');
DELETE FROM settings WHERE name = 'orders open';
