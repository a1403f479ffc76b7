-- A smaller TEXT loses trailing spaces in strict mode, and ALTER IGNORE checks a new column. Neither stops the capture.
-- @servers mariadb
CREATE TABLE note (id INT PRIMARY KEY, s TEXT);
CREATE TABLE stock (id INT PRIMARY KEY, n INT);
INSERT INTO note VALUES (1, RPAD('ab', 280, ' '));
INSERT INTO stock VALUES (1, 1);
-- @stream
ALTER TABLE note MODIFY s TINYTEXT;
ALTER IGNORE TABLE stock ADD c INT CHECK (c > 0);
