-- Negative numbers too small for their column, which are stored as a negative zero.
CREATE TABLE residue (id INT PRIMARY KEY, rev INT NOT NULL DEFAULT 0, f FLOAT, fs FLOAT(8,2), d DOUBLE, ds DOUBLE(8,2));
INSERT INTO residue (id, f, fs, d, ds) VALUES (1, -1e-60, -0.001, -1e-300 * 1e-300, -0.001), (2, '-0', '-0', '-0', '-0');
-- @stream
INSERT INTO residue (id, f, fs, d, ds) VALUES (3, -1e-60, -0.001, -1e-300 * 1e-300, -0.001), (4, '-0', '-0', '-0', '-0');
UPDATE residue SET rev = 1;
