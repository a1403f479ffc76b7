-- ALTER IGNORE deletes the rows that break a new unique key or a new check.
-- @servers mariadb
-- @options onUnloggedChange=resnapshot
CREATE TABLE seat (id INT PRIMARY KEY, holder VARCHAR(9));
CREATE TABLE stock (id INT PRIMARY KEY, n INT);
INSERT INTO seat VALUES (1, 'a'), (2, 'a');
INSERT INTO stock VALUES (1, 1), (2, -1);
-- @stream
ALTER IGNORE TABLE seat ADD UNIQUE (holder);
ALTER IGNORE TABLE stock ADD CHECK (n > 0);
