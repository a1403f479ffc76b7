-- The server computes a generated column afresh when its own type changes, or that of a column which it reads.
CREATE TABLE half (id INT PRIMARY KEY, a INT, g DECIMAL(8, 0) AS (a / 2) STORED, m INT AS (IF(a IS NULL OR a != 3, 1, NULL)));
CREATE TABLE word (id INT PRIMARY KEY, s VARCHAR(20), g INT AS (LENGTH(s)) STORED) CHARSET latin1;
CREATE TABLE grade (id INT PRIMARY KEY, e ENUM('a', 'b'), g INT AS (e + 0) STORED);
CREATE TABLE price (id INT PRIMARY KEY, `coût` DECIMAL(5, 1), g VARCHAR(20) AS (CONCAT(`coût`)) VIRTUAL);
INSERT INTO half (id, a) VALUES (1, 3);
INSERT INTO word (id, s) VALUES (1, 'é');
INSERT INTO grade (id, e) VALUES (1, 'a');
INSERT INTO price (id, `coût`) VALUES (1, 1.5);
-- @stream
ALTER TABLE half MODIFY g DECIMAL(10, 2) AS (a / 2) STORED;
ALTER TABLE word CONVERT TO CHARACTER SET utf8mb4;
ALTER TABLE grade MODIFY e ENUM('b', 'a');
ALTER TABLE price MODIFY `coût` DECIMAL(8, 3);
