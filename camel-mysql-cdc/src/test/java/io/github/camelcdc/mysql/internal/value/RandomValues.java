package io.github.camelcdc.mysql.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Seeded SQL literals for every column type, with a leaning towards the edges. */
final class RandomValues {
    private static final int[] CHARACTERS = " ab?'\"\\/\0\b\t\n\f\r\u001f\u007f,]}:é€ж漢\u2028\ufeff🧭"
            .codePoints()
            .toArray();

    private final Random random;

    RandomValues(long seed) {
        this.random = new Random(seed);
    }

    /** The makers of values by their column's declaration. They rely on an sql_mode that clips what is too large. */
    Map<String, Supplier<String>> types(String flavour) {
        Map<String, Supplier<String>> types = new LinkedHashMap<>();
        Map<String, Integer> integers =
                new TreeMap<>(Map.of("TINYINT", 8, "SMALLINT", 16, "MEDIUMINT", 24, "INT", 32, "BIGINT", 64));
        types.put("YEAR", () -> pick("0", String.valueOf(1901 + random.nextInt(255))));
        integers.forEach((type, bits) -> {
            types.put(type, () -> pick("-", "") + new BigInteger(bits, random));
            types.put(type + " UNSIGNED", () -> new BigInteger(bits, random).toString());
        });
        for (int precision = 1; precision <= 65; precision++) {
            int scale = random.nextInt(Math.min(precision, 30) + 1);
            int whole = precision - scale;
            types.put(
                    "DECIMAL(" + precision + "," + scale + ")" + (precision % 8 == 0 ? " ZEROFILL" : ""),
                    () -> "'" + pick("-", "") + "0" + digits(whole) + "." + digits(scale) + "'");
        }
        types.put("FLOAT", () -> random.nextGaussian() + "e0 * 1e" + (random.nextInt(80) - 45));
        types.put("DOUBLE", this::anyDouble);
        for (int bits : new int[] {1, 2, 7, 8, 9, 16, 31, 33, 63, 64}) {
            types.put("BIT(" + bits + ")", () -> new BigInteger(bits, random).toString());
        }
        types.put("DATE", () -> "'" + date() + "'");
        for (int scale = 0; scale <= 6; scale++) {
            types.put("DATETIME(" + scale + ")", () -> "'" + date() + " " + clock(24) + "'");
            types.put("TIME(" + scale + ")", () -> "'" + pick("-", "") + clock(random.nextBoolean() ? 1 : 839) + "'");
            types.put(
                    "TIMESTAMP(" + scale + ") NULL",
                    () -> pick("0", "FROM_UNIXTIME(" + random.nextInt(Integer.MAX_VALUE) + "." + digits(6) + "0)"));
        }
        for (String charset : List.of("utf8mb4", "utf8", "latin1", "ucs2", "utf16", "utf16le", "utf32", "ujis")) {
            for (String type : List.of("CHAR(5)", "CHAR(70)", "VARCHAR(5)", "VARCHAR(130)", "TINYTEXT")) {
                types.put(type + " CHARACTER SET " + charset, this::text);
            }
        }
        for (String type : List.of("CHAR(0)", "CHAR(255)", "CHAR(9) COLLATE utf8mb4_bin", "MEDIUMTEXT", "LONGTEXT")) {
            types.put(type, this::text);
        }
        for (String type : List.of(
                "BINARY(1)", "BINARY(255)", "VARBINARY(255)", "VARBINARY(256)", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB")) {
            types.put(type, () -> bytes(random.nextInt(6)));
        }
        for (int count : new int[] {1, 8, 9, 24, 25, 33, 64}) {
            types.put("SET" + labels(count), () -> new BigInteger(count, random).toString());
        }
        for (int count : new int[] {1, 255, 256}) {
            types.put("ENUM" + labels(count), () -> String.valueOf(random.nextInt(count + 1)));
        }
        types.put("ENUM('é', 'b') CHARACTER SET utf16", () -> String.valueOf(random.nextInt(3)));
        types.put("ENUM('é', 'b') CHARACTER SET binary", () -> String.valueOf(random.nextInt(3)));
        types.put("SET('', 'a', 'é') CHARACTER SET ucs2", () -> String.valueOf(random.nextInt(8)));
        types.put("SET('a', '', 'é')", () -> String.valueOf(random.nextInt(8)));
        types.put("GEOMETRY", () -> "POINT(" + random.nextInt() + ", " + random.nextInt() + ")");
        types.put("JSON", () -> flavour.equals("mariadb") ? "JSON_ARRAY(" + text() + ")" : json(3));
        if (flavour.equals("9")) {
            types.put("VECTOR(3)", () -> "STRING_TO_VECTOR('[" + random.nextFloat() + ", -1]')");
        }
        if (flavour.equals("mariadb")) {
            types.put("UUID", () -> address(8));
            types.put("INET4", () -> address(2));
            types.put("INET6", () -> address(8));
            for (String type : List.of("VARCHAR(254)", "VARCHAR(255)", "TINYTEXT", "LONGTEXT")) {
                types.put(type + " COMPRESSED CHARACTER SET latin1", () -> "REPEAT(" + text() + ", 30)");
            }
            types.put("VARBINARY(900) COMPRESSED", () -> "REPEAT(" + bytes(3) + ", " + random.nextInt(300) + ")");
        }
        types.put("VARCHAR(9) CHARACTER SET koi8r", this::text);
        return types;
    }

    String json(int depth) {
        int kind = random.nextInt(depth == 0 ? 1 : 3);
        if (kind == 0) {
            return "JSON_EXTRACT(JSON_ARRAY(" + scalar() + "), '$[0]')";
        }
        StringJoiner parts = new StringJoiner(", ", kind == 1 ? "JSON_ARRAY(" : "JSON_OBJECT(", ")");
        for (int left = random.nextInt(5); left > 0; left--) {
            parts.add((kind == 1 ? "" : text() + ", ") + json(depth - 1));
        }
        return parts.toString();
    }

    String scalar() {
        return switch (random.nextInt(10)) {
            case 0 -> pick("NULL", "TRUE", "FALSE");
            case 1 -> String.valueOf(random.nextLong() >> random.nextInt(64));
            case 2 -> "CAST(" + new BigInteger(1 + random.nextInt(64), random) + " AS UNSIGNED)";
            case 3 -> anyDouble();
            case 4 -> pick("-", "") + "0" + digits(25) + "." + digits(25) + "0";
            case 5 -> "CAST('2024-02-29 " + clock(23) + "' AS " + pick("DATE", "DATETIME", "DATETIME(6)") + ")";
            case 6 -> "CAST('" + pick("-", "") + clock(800) + "' AS TIME(6))";
            case 7 -> bytes(random.nextBoolean() ? 57 * random.nextInt(3) : random.nextInt(130));
            default -> text();
        };
    }

    String anyDouble() {
        double value = switch (random.nextInt(4)) {
            case 0 -> Double.longBitsToDouble(random.nextLong(0x7FF0000000000000L));
            case 1 -> Double.longBitsToDouble(random.nextInt(40));
            case 2 -> Double.parseDouble(random.nextInt(20) + "e" + (random.nextInt(50) - 25));
            default -> random.nextDouble() * Math.pow(10, random.nextInt(50) - 25);
        };
        String text = Double.toString(value);
        return pick("-", "") + text + (text.contains("E") ? "" : "e0");
    }

    String text() {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(6); left > 0; left--) {
            text.appendCodePoint(CHARACTERS[random.nextInt(CHARACTERS.length)]);
        }
        return "_utf8mb4 x'" + HexFormat.of().formatHex((text + pick("", "", "  ")).getBytes(UTF_8)) + "'";
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return "x'" + HexFormat.of().formatHex(bytes) + pick("", "", "00", "20") + "'";
    }

    private String address(int words) {
        int zeros = random.nextInt(words);
        return IntStream.range(0, words)
                .mapToObj(word -> word < zeros ? "0000" : pick("0000", "0000", "ffff", "00a1", "1b80", "4c00", "9d2e"))
                .collect(joining("", "x'", "'"));
    }

    private String digits(int most) {
        return IntStream.range(0, random.nextBoolean() ? most : random.nextInt(most + 1))
                .mapToObj(place -> pick("0", "9", String.valueOf(random.nextInt(10))))
                .collect(joining());
    }

    private String date() {
        String year = pick("0000", "0001", "1582", "1900", "9999", String.valueOf(1000 + random.nextInt(8999)));
        return year + "-" + pick("2", String.valueOf(random.nextInt(13))) + "-"
                + pick("29", String.valueOf(random.nextInt(32)));
    }

    private String clock(int hours) {
        return random.nextInt(hours) + ":" + pick("00", "07", "59") + ":" + pick("00", "31", "59") + "." + digits(6);
    }

    private static String labels(int count) {
        return IntStream.range(0, count).mapToObj(i -> "'m" + i + "'").collect(joining(",", "(", ")"));
    }

    /** Makes table {@code t} with every type, and changes its rows in every way. */
    void fill(Bench bench, String flavour, int rows) throws SQLException {
        Map<String, Supplier<String>> types = types(flavour);
        StringJoiner columns = new StringJoiner(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ") ENGINE = MyISAM");
        int number = 0;
        for (String type : types.keySet()) {
            columns.add("c" + number++ + " " + type);
        }
        // InnoDB's limit on a row is too low for so many columns.
        bench.run("SET sql_mode = 'ALLOW_INVALID_DATES'", columns.toString());
        for (int id = 1; id <= rows; id++) {
            bench.run(types.values().stream()
                    .map(maker -> random.nextInt(12) == 0 ? "NULL" : maker.get())
                    .collect(joining(", ", "INSERT INTO t VALUES (" + id + ", ", ")")));
        }
        bench.run("UPDATE t SET id = -id WHERE id % 3 = 0", "DELETE FROM t WHERE id % 20 = 2");
    }
}
