-- Virtual and stored generated columns, with and without an index, between ordinary ones.
CREATE TABLE crate (
  id INT PRIMARY KEY, width INT,
  area BIGINT AS (width * width) VIRTUAL, label VARCHAR(20) AS (CONCAT('é', width)) VIRTUAL,
  half DECIMAL(8,2) AS (width / 2) STORED, story TEXT AS (REPEAT('w', width)) VIRTUAL, note VARCHAR(10), KEY (area)
);
INSERT INTO crate (id, width, note) VALUES (1, 3, 'a'), (2, NULL, 'b'), (3, 500, NULL);
-- @stream
INSERT INTO crate (id, width, note) VALUES (4, 7, 'c'), (5, NULL, 'd');
UPDATE crate SET width = 9 WHERE id IN (1, 2);
UPDATE crate SET note = 'e' WHERE id IN (3, 4);
INSERT INTO crate (id, width) VALUES (4, 0) ON DUPLICATE KEY UPDATE width = 11;
REPLACE INTO crate (id, width) VALUES (1, 13);
DELETE FROM crate WHERE id IN (3, 5);
