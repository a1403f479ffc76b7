-- The temporary tables that hide captured ones were made before the capture started.
CREATE TABLE basket (id INT PRIMARY KEY, n INT);
CREATE TABLE shelf LIKE basket;
CREATE TABLE crate LIKE basket;
INSERT INTO basket VALUES (1, 1), (2, 2);
INSERT INTO shelf VALUES (1, 1);
INSERT INTO crate VALUES (1, 1);
SET SESSION binlog_format = STATEMENT;
CREATE TEMPORARY TABLE basket (id INT, n INT);
CREATE TEMPORARY TABLE shelf (id INT, n INT);
CREATE TEMPORARY TABLE crate (id INT, n INT);
-- @stream
TRUNCATE TABLE basket;
INSERT INTO shelf VALUES (9, 9);
ALTER TABLE crate DROP n, RENAME aside;
DROP TABLE basket, shelf, aside;
SET SESSION binlog_format = ROW;
INSERT INTO basket VALUES (3, 3);
INSERT INTO crate VALUES (3, 3);
