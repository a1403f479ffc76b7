-- ALTERs that cannot have changed a value go on under default options.
CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, size ENUM('s', 'm', 'l'), name VARCHAR(9) CHARACTER SET latin1, price DECIMAL(6, 2), twice DECIMAL(9, 2) AS (price * 2 + 1), n INT);
INSERT INTO item (size, name, price, n) VALUES ('s', 'é', 1.25, 1), ('l', 'b', 2, 2);
-- @stream
ALTER TABLE item MODIFY size ENUM('l', 's'), MODIFY n SMALLINT NOT NULL COMMENT 'counted';
ALTER TABLE item MODIFY name VARCHAR(9) CHARACTER SET utf8mb4, MODIFY twice DECIMAL(9, 2) AS (price*2+1) COMMENT 'same';
SET SESSION sql_mode = '';
ALTER TABLE item MODIFY id INT NOT NULL AUTO_INCREMENT, MODIFY name TEXT, MODIFY price DECIMAL(8, 2) DEFAULT 0;
SET SESSION sql_mode = DEFAULT;
INSERT INTO item (size, name, price, n) VALUES ('s', 'c', 3, 3);
