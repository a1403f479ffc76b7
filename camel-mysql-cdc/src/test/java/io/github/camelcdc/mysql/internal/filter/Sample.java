package io.github.camelcdc.mysql.internal.filter;

import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A column type with awkward literals, which serve both as its values and as constants in conditions. */
record Sample(String type, List<String> literals) {
    private static final String INTEGERS =
            "0|1|-1|2|7|'7'|'-1'|127|128|-128|255|256|1.5|-0.5|7.0|'1.5'|1e0|25e-1|TRUE|FALSE|0x07|b'10'|4294967295|-2147483648";
    private static final String LARGE =
            "|9007199254740992|9007199254740993|'9007199254740993'|'9007199254740992'|9223372036854775807|9223372036854775808"
                    + "|-9223372036854775808|18446744073709551615|18446744073709551614|'18446744073709551615'|18446744073709551616";
    private static final String FRACTIONS =
            "0|1|-1|0.1|'0.1'|0.10|1e-1|0.5|1.25|1.255|1.26|-1.25|'1.25'|999.99|1000|-1000|16777217|0.000001|-0.0|1e30";
    private static final String DATES =
            "'2024-01-31'|'2024-1-31'|'2024-02-29'|'2024-01-31 00:00:00'|'2024-01-31 10:00'|'2024-01-31T10:00:00'|'2024-01-31 23:59:59'"
                    + "|'2024-01-31 10:00:00.5'|'2024-01-31 10:00:00.123'|'2024-01-31 10:00:00.123456'|'0000-00-00'|'0000-00-00 00:00:00'|'2024-00-00'|'2024-02-00'"
                    + "|'1000-01-01'|'1970-01-01'|'1970-01-01 00:00:01'|'2038-01-19 03:14:07'|'9999-12-31'|DATE '2024-02-01'|TIMESTAMP '2024-01-31 10:00:00'";
    private static final String TIMES =
            "'00:00:00'|'10:00'|'10:00:00'|'9:00:00'|'-00:00:01'|'-10:00:00'|'100:00:00'|'838:59:59'|'-838:59:59'|'10:00:00.5'|'-00:00:00.25'|TIME '10:00:00'";
    private static final String TEXTS =
            "''|' '|'a'|'A'|'a '|'a\\t'|'á'|'Á'|'ä'|'ae'|'ab'|'b'|'ß'|'ss'|'ch'|'d'|'z'|'7'|'it''s'|\"a;b\"|'\\\\'|'?'|'€'|'я'|'😀'|'😁'";
    private static final String BYTES =
            "''|'a'|'A'|'a '|'ab'|'a\\0'|x'6100'|0x61|x'00'|x'FF'|0xFFFF|x'80'|'é'|b'1100001'|'abc'";

    static Sample of(String type, String literals) {
        return new Sample(type, List.of(literals.split("\\|", -1)));
    }

    static List<Sample> all(Dialect dialect) {
        List<Sample> samples = new ArrayList<>();
        add(samples, INTEGERS, "TINYINT", "TINYINT UNSIGNED", "INT", "INT UNSIGNED");
        add(samples, INTEGERS + LARGE, "BIGINT", "BIGINT UNSIGNED");
        add(samples, FRACTIONS, "DECIMAL(5,2)", "DECIMAL(40,10)", "FLOAT", "DOUBLE");
        add(
                samples,
                "0|1|TRUE|FALSE|b'1'|b'0'|5|b'101'|0x05|256|18446744073709551615|9223372036854775808",
                "BIT(1)",
                "BIT(9)",
                "BIT(64)");
        add(samples, "0|1900|1901|2000|2024|'2024'|2155|2156|9999|24", "YEAR");
        add(samples, DATES, "DATE", "DATETIME", "DATETIME(3)", "TIMESTAMP", "TIMESTAMP(6)");
        add(samples, TIMES, "TIME", "TIME(2)");
        add(
                samples,
                "'z'|'a'|'A'|'é'|'e'|'a '|'7'|''|'none'",
                "ENUM('z', 'a', 'é', '7')",
                "ENUM('z', 'a', 'é', '7') COLLATE utf8mb4_bin");
        add(samples, "0|1|2|3", "ENUM('z', 'a', 'm')", "SET('z', 'a')");
        add(samples, "''|'z'|'a'|'A'|'z,a'|'a,z'|'Z,m'|'z,a,m'|'none'|'a,none'", "SET('z', 'a', 'm')");
        add(samples, BYTES, "BINARY(2)", "VARBINARY(2)");
        add(
                samples,
                TEXTS,
                "VARCHAR(3) COLLATE utf8mb4_general_ci",
                "VARCHAR(4) COLLATE utf8mb4_unicode_ci",
                "VARCHAR(4) COLLATE utf8mb4_bin",
                "CHAR(4) COLLATE utf8mb4_general_ci",
                "VARCHAR(4) COLLATE latin1_swedish_ci",
                "CHAR(4) COLLATE latin1_german2_ci",
                "VARCHAR(4) COLLATE cp1251_bin",
                "VARCHAR(4) COLLATE utf8_czech_ci",
                "VARCHAR(4) COLLATE utf16_general_ci");
        if (dialect.mariaDb()) {
            add(samples, TEXTS, "VARCHAR(4) COLLATE utf8mb4_general_nopad_ci", "CHAR(4) COLLATE utf8mb4_nopad_bin");
            add(
                    samples,
                    "'123e4567-e89b-12d3-a456-426614174000'|'123E4567E89B12D3A456426614174000'|'00000000-0000-0000-0000-000000000001'",
                    "UUID");
            add(samples, "'::1'|'0:0::1'|'2001:DB8::1'|'::ffff:192.0.2.1'", "INET6");
        } else if (dialect.version() >= 80000) {
            add(samples, TEXTS, "VARCHAR(4) COLLATE utf8mb4_0900_ai_ci", "CHAR(4) COLLATE utf8mb4_0900_as_cs");
        }
        return samples;
    }

    private static void add(List<Sample> samples, String literals, String... types) {
        Stream.of(types).forEach(type -> samples.add(of(type, literals)));
    }

    String pick(Random random) {
        return literals.get(random.nextInt(literals.size()));
    }

    String pickOrNull(Random random) {
        return random.nextInt(12) == 0 ? "NULL" : pick(random);
    }
}
