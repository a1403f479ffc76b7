CREATE TABLE t (
  id INT, tag VARBINARY(4), PRIMARY KEY (tag, id),
  tiny TINYINT, tiny_u TINYINT UNSIGNED, bool BOOLEAN, small SMALLINT, small_u SMALLINT UNSIGNED,
  medium MEDIUMINT, medium_u MEDIUMINT UNSIGNED, int_s INT, int_u INT UNSIGNED, big BIGINT, big_u BIGINT UNSIGNED,
  dec0 DECIMAL(65, 0), dec10 DECIMAL(30, 10), flt FLOAT, flt_long FLOAT, dbl DOUBLE,
  bit1 BIT(1), bit9 BIT(9), bit64 BIT(64), yr YEAR,
  day DATE, time0 TIME, time6 TIME(6), dt0 DATETIME, dt3 DATETIME(3), dt4 DATETIME(4), dt6 DATETIME(6),
  ts0 TIMESTAMP NULL, ts3 TIMESTAMP(3) NULL, ts6 TIMESTAMP(6) NULL,
  chr CHAR(8), vchr VARCHAR(20), latin VARCHAR(20) CHARACTER SET latin1, txt TEXT,
  bin BINARY(4), vbin VARBINARY(8), blb BLOB, enm ENUM('a', 'b'), st SET('x', 'y', 'z'), doc JSON,
  pnt POINT, line LINESTRING, geo GEOMETRY, with_default INT DEFAULT 7,
  zero_day DATE, zero_dt DATETIME, zero_ts TIMESTAMP NULL,
  zero_day_nn DATE NOT NULL, zero_dt_nn DATETIME(6) NOT NULL, zero_ts_nn TIMESTAMP(3) NOT NULL /*!90000 , vec VECTOR(2) */);
INSERT INTO t VALUES (
  ${id} + 1, x'00ff',
  -128, 255, TRUE, -32768, 65535, -8388608, 16777215, -2147483648, 4294967295, -9223372036854775808, 18446744073709551615,
  REPEAT('9', 65), -12345678901234567890.0000000010, 1.1, 1.2345678, 0.1e0 + 0.2e0,
  b'1', b'100000010', x'8000000000000102', 2155,
  '1969-07-20', '838:59:59', '-12:34:56.000001', '1969-12-31 23:59:59', '1969-12-31 23:59:59.123',
  '2024-02-29 10:00:00.1234', '9999-12-31 23:59:59.999999',
  '2024-02-29 10:00:00', '2024-02-29 10:00:00.120', '2038-01-19 03:14:07.000001',
  'pad  ', 'a"\n😀', 'café', 'text', x'01', x'0100', x'00ff', 'b', 'x,z', '{"a": [1, 2.5, "é"], "b": null}',
  POINT(1.5, -2), ST_GeomFromText('LINESTRING(0 0, 1 1)', 3857), POINT(3, 4), 1,
  '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00'
  /*!90000 , STRING_TO_VECTOR('[1.1, -2]') */);
INSERT INTO t (id, tag, big_u, dec0, dec10, bit1, bit9, bit64, yr, day, time0, time6, dt6, ts3, ts6, chr, enm, st, with_default,
               zero_day, zero_day_nn, zero_dt_nn, zero_ts_nn) VALUES (
  ${id} + 2, '', 1, 0, 0, 0, 0, 1, 0, '1000-01-01', '00:00:00', '00:00:00.5', '1000-01-01 00:00:00.000001',
  '2024-01-01 00:00:00', '2024-01-01 00:00:00.1', '', 'no such label', '', NULL,
  '2024-00-15', '2024-01-01', '2024-01-01', '2024-01-01');
