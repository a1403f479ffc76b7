-- The binlog does not show that a temporary table was renamed away, so the RENAME TABLE is that of the real table.
-- @servers mariadb
CREATE TABLE basket (id INT PRIMARY KEY, n INT);
INSERT INTO basket VALUES (1, 1);
-- @stream
SET SESSION binlog_format = MIXED;
CREATE TEMPORARY TABLE basket (x INT);
INSERT INTO basket VALUES (LENGTH(UUID()));
ALTER TABLE basket RENAME aside;
RENAME TABLE basket TO cart;
DROP TEMPORARY TABLE aside;
SET SESSION binlog_format = ROW;
INSERT INTO cart VALUES (2, 2);
