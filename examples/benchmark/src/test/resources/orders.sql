-- Rows of ten mixed columns, about 190 bytes each. ${rows} is a multiple of 1,000, by default 2,000,000.
CREATE TABLE d (n INT PRIMARY KEY);
INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
INSERT INTO d SELECT a.n * 100 + b.n * 10 + c.n FROM d a, d b, d c WHERE a.n + b.n > 0;
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer_id INT NOT NULL, status ENUM('new', 'paid', 'shipped') NOT NULL,
  total DECIMAL(12, 2) NOT NULL, quantity SMALLINT NOT NULL, weight DOUBLE, email VARCHAR(80) NOT NULL,
  note VARCHAR(255), created DATETIME(6) NOT NULL, updated TIMESTAMP NOT NULL);
INSERT INTO orders
SELECT i, i * 7919 % 100000, 1 + i % 3, i % 100000 / 100, i % 50, i / 7, CONCAT('user', i, '@example.com'),
       IF(i % 10 = 0, NULL, REPEAT(MD5(i), 4)), '2024-01-01' + INTERVAL i * 1000003 MICROSECOND, '2024-01-01' + INTERVAL i SECOND
FROM (SELECT STRAIGHT_JOIN h.n * 1000000 + a.n * 1000 + b.n + 1 AS i FROM d h, d a, d b
      WHERE h.n * 1000000 + a.n * 1000 < ${rows} ORDER BY 1) ids;
DROP TABLE d;
