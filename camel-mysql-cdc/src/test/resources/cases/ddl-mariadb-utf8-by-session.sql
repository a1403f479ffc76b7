-- Sessions disagree on what utf8 means, for tables' defaults and for a column that is shortened as well.
-- @servers mariadb
CREATE TABLE note (id INT PRIMARY KEY, word VARCHAR(9), n INT);
INSERT INTO note VALUES (1, 'é', 1);
-- @stream
ALTER TABLE note MODIFY word VARCHAR(5) CHARACTER SET utf8;
CREATE TABLE narrow (word CHAR(2) PRIMARY KEY) DEFAULT CHARSET utf8;
SET SESSION old_mode = '';
CREATE TABLE wide (word CHAR(2) PRIMARY KEY) COLLATE utf8_bin;
SET SESSION old_mode = DEFAULT;
INSERT INTO narrow VALUES ('é');
INSERT INTO wide VALUES ('😀');
