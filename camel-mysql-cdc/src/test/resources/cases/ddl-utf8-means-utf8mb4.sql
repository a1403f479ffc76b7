-- With INTERPRET_UTF8_AS_UTF8MB4, the name utf8 stands for utf8mb4.
-- @servers 9
CREATE TABLE note (id INT PRIMARY KEY);
-- @stream
SET SESSION sql_mode = 'INTERPRET_UTF8_AS_UTF8MB4';
ALTER TABLE note ADD word VARCHAR(9) CHARACTER SET utf8, ADD code CHAR(2) COLLATE utf8_bin, ADD own NCHAR(2);
SET SESSION sql_mode = DEFAULT;
INSERT INTO note VALUES (1, 'a😀', '😀', 'é');
