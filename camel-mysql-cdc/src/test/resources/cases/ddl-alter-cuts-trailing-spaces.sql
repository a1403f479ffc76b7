-- Strict mode lets these ALTERs cut off trailing spaces.
CREATE TABLE shorter (id INT PRIMARY KEY, s VARCHAR(300));
CREATE TABLE collated (id INT PRIMARY KEY, s VARCHAR(9));
CREATE TABLE tiny (id INT PRIMARY KEY, s VARCHAR(300));
INSERT INTO shorter VALUES (1, 'ab     ');
INSERT INTO collated VALUES (1, 'ab     ');
INSERT INTO tiny VALUES (1, RPAD('ab', 280, ' '));
-- @stream
ALTER TABLE shorter MODIFY s VARCHAR(3);
ALTER TABLE collated MODIFY s VARCHAR(3) COLLATE utf8mb4_bin;
ALTER TABLE tiny MODIFY s TINYTEXT;
