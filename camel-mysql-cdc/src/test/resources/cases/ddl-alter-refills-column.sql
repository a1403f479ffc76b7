-- A column gets new values: it is dropped and added again, its expression changes, or its zero is numbered.
-- @options onUnloggedChange=resnapshot
CREATE TABLE score (id INT PRIMARY KEY, points INT);
CREATE TABLE total (id INT PRIMARY KEY, twice INT AS (id * 2) STORED);
CREATE TABLE ticket (id INT PRIMARY KEY);
INSERT INTO score VALUES (1, 7);
INSERT INTO total (id) VALUES (4);
INSERT INTO ticket VALUES (0);
-- @stream
ALTER TABLE score DROP points, ADD points INT DEFAULT 1;
ALTER TABLE total MODIFY twice INT AS (id * 3) STORED;
ALTER TABLE ticket MODIFY id INT AUTO_INCREMENT;
