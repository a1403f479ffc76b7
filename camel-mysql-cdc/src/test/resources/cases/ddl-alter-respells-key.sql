-- The same rows get another key header, or their values come under each other's names.
CREATE TABLE renamed (id INT PRIMARY KEY, n INT);
CREATE TABLE scaled (k DECIMAL(5, 1) PRIMARY KEY, n INT);
CREATE TABLE flags (k BIT(8) PRIMARY KEY, n INT);
CREATE TABLE crossed (id INT PRIMARY KEY, a INT, b INT);
INSERT INTO renamed VALUES (1, 1);
INSERT INTO scaled VALUES (1.5, 1);
INSERT INTO flags VALUES (1, 1), (2, 2);
INSERT INTO crossed VALUES (1, 1, 2);
-- @stream
ALTER TABLE renamed CHANGE id t_id INT;
ALTER TABLE scaled MODIFY k DECIMAL(8, 3);
ALTER TABLE flags MODIFY k BIT(16);
ALTER TABLE crossed CHANGE a b INT, CHANGE b a INT;
UPDATE renamed SET n = 3;
UPDATE scaled SET n = 3;
UPDATE flags SET n = 3;
