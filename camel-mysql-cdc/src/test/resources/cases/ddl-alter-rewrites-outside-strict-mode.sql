-- Outside strict mode an ALTER cuts off what does not fit: a member, a long string, a negative number, a NULL.
-- @options onUnloggedChange=resnapshot
CREATE TABLE shirt (id INT PRIMARY KEY, size ENUM('s', 'm', 'l'));
CREATE TABLE word (id INT PRIMARY KEY, body VARCHAR(9));
CREATE TABLE debt (id INT PRIMARY KEY, amount INT);
CREATE TABLE gap (id INT PRIMARY KEY, n INT);
INSERT INTO shirt VALUES (1, 'l');
INSERT INTO word VALUES (1, 'elephant');
INSERT INTO debt VALUES (1, -5);
INSERT INTO gap VALUES (1, NULL);
-- @stream
SET SESSION sql_mode = '';
ALTER TABLE shirt MODIFY size ENUM('s', 'm');
ALTER TABLE word MODIFY body VARCHAR(3);
ALTER TABLE debt MODIFY amount INT UNSIGNED;
ALTER TABLE gap MODIFY n INT NOT NULL;
SET SESSION sql_mode = DEFAULT;
