-- A session in STATEMENT format writes, alters and renames a temporary table that hides a captured one.
CREATE TABLE basket (id INT PRIMARY KEY, n INT);
INSERT INTO basket VALUES (1, 1), (2, 2);
-- @stream
SET SESSION binlog_format = STATEMENT;
CREATE TEMPORARY TABLE basket (id INT, n INT);
INSERT INTO basket VALUES (9, 9);
ALTER TABLE basket DROP n, ADD word TEXT;
CREATE INDEX one ON basket (id);
DELETE FROM basket;
TRUNCATE TABLE basket;
ALTER TABLE basket RENAME aside;
ALTER TABLE aside RENAME basket;
DROP TABLE basket;
SET SESSION binlog_format = ROW;
INSERT INTO basket VALUES (3, 3);
