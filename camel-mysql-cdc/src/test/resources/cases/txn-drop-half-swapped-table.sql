-- A migration moves the table aside, and then both working tables are dropped.
CREATE TABLE line (id INT PRIMARY KEY, n INT);
CREATE TABLE other (id INT PRIMARY KEY);
INSERT INTO line VALUES (1, 1), (2, 2);
-- @stream
CREATE TABLE _line_new LIKE line;
RENAME TABLE line TO _line_old;
DROP TABLE _line_new, _line_old;
INSERT INTO other VALUES (1);
