-- A table is cloned, filled and swapped in, and another is renamed while its values are rounded, under default options.
CREATE TABLE rate (id INT PRIMARY KEY, n INT);
CREATE TABLE fee (id INT PRIMARY KEY, amount DECIMAL(8, 3));
INSERT INTO rate VALUES (1, 1), (2, 2);
INSERT INTO fee VALUES (1, 1.256);
-- @stream
CREATE TABLE rate_next LIKE rate;
INSERT INTO rate_next VALUES (2, 20), (3, 30);
RENAME TABLE rate TO rate_last, rate_next TO rate;
UPDATE rate SET n = n + 1 WHERE id = 2;
ALTER TABLE fee MODIFY amount DECIMAL(8, 1), RENAME charge;
