-- Functional and multi-valued indexes, whose hidden columns are in no catalogue, and a column added after them.
-- @servers 8.0 8.4 9
CREATE TABLE article (
  id INT PRIMARY KEY, title VARCHAR(20), price DECIMAL(8,2), tags JSON,
  KEY ((LOWER(title))), KEY ((price * 2), (id + 1)), KEY ((CAST(tags -> '$.t' AS CHAR(9) ARRAY)))
);
ALTER TABLE article ADD stock INT UNSIGNED;
INSERT INTO article VALUES (1, 'One', 1.5, '{"t": ["a", "b"], "note": "long enough"}', 1), (2, NULL, NULL, NULL, 2);
-- @stream
INSERT INTO article VALUES (3, 'Three', 3.5, '{"t": ["c"]}', 3);
UPDATE article SET title = 'Two', tags = '{"t": []}' WHERE id = 2;
SET SESSION binlog_row_value_options = 'PARTIAL_JSON';
UPDATE article SET tags = JSON_SET(tags, '$.t[0]', 'z') WHERE id = 1;
SET SESSION binlog_row_value_options = DEFAULT;
DELETE FROM article WHERE id = 3;
