-- A procedure uses a temporary table and then empties and alters captured ones, which the server flags alike.
CREATE TABLE basket (id INT PRIMARY KEY, n INT);
CREATE TABLE shelf (id INT PRIMARY KEY, n INT);
INSERT INTO basket VALUES (1, 1), (2, 2);
DELIMITER //
CREATE PROCEDURE tidy() BEGIN
  CREATE TEMPORARY TABLE scratch (id INT);
  INSERT INTO scratch VALUES (1);
  DROP TABLE scratch;
  TRUNCATE TABLE basket;
  ALTER TABLE shelf ADD word TEXT;
END//
DELIMITER ;
-- @stream
CALL tidy();
INSERT INTO basket VALUES (3, 3);
INSERT INTO shelf VALUES (1, 1, 'a');
