-- Reorganizing a LIST partition deletes the rows whose values it no longer lists.
CREATE TABLE region (id INT PRIMARY KEY) PARTITION BY LIST (id) (PARTITION east VALUES IN (1, 2), PARTITION west VALUES IN (3));
INSERT INTO region VALUES (1), (2), (3);
-- @stream
ALTER TABLE region REORGANIZE PARTITION east INTO (PARTITION north VALUES IN (1));
