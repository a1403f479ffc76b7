-- The connection's character set lacks a character of an ENUM label, so the server stores a question mark.
CREATE TABLE town (id INT PRIMARY KEY);
-- @stream
SET SESSION character_set_connection = latin1;
ALTER TABLE town ADD name ENUM('Łódź', 'Genève') CHARACTER SET utf8mb4;
SET SESSION character_set_connection = utf8mb4;
ALTER TABLE town ADD native SET('Київ', 'Łódź') CHARACTER SET cp1251;
INSERT INTO town VALUES (1, 1, 3), (2, 2, 1);
