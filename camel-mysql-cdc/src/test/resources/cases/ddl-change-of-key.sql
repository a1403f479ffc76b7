-- Other columns become the key, under default options. A sink must not keep rows under their old keys.
CREATE TABLE wider (id INT PRIMARY KEY, n INT NOT NULL);
CREATE TABLE gained (id INT NOT NULL, n INT NOT NULL);
CREATE TABLE lost (id INT PRIMARY KEY, n INT NOT NULL);
INSERT INTO wider VALUES (1, 1), (2, 2);
INSERT INTO gained SELECT * FROM wider;
INSERT INTO lost SELECT * FROM wider;
-- @stream
ALTER TABLE wider DROP PRIMARY KEY, ADD PRIMARY KEY (n, id);
CREATE UNIQUE INDEX one ON gained (id);
ALTER TABLE lost DROP PRIMARY KEY;
DELETE FROM wider WHERE id = 1;
DELETE FROM gained WHERE id = 1;
DELETE FROM lost WHERE id = 1;
