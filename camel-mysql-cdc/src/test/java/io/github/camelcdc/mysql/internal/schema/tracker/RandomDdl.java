package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes up statements about a table. The server refuses some of them, which does no harm. */
final class RandomDdl {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f", "G", "`h i`", "`key`", "é");
    private static final List<String> PLAIN_TYPES = List.of(
            "INT",
            "BIGINT UNSIGNED",
            "BOOL",
            "SMALLINT(4) ZEROFILL",
            "DECIMAL(9,2)",
            "FLOAT(40)",
            "BIT(5)",
            "DATE",
            "DATETIME(3)",
            "TIME",
            "YEAR",
            "VARBINARY(12)",
            "BINARY(4)",
            "BLOB",
            "JSON",
            "NCHAR(7)",
            "TIMESTAMP(1) NULL");
    private static final List<String> TEXT_TYPES =
            List.of("CHAR(3)", "VARCHAR(20)", "VARCHAR(6)", "TEXT", "ENUM('x', 'yz ')", "SET('p', 'q')");
    private static final List<String> CHARSETS = List.of(
            "CHARACTER SET latin1",
            "CHARSET utf8mb4",
            "CHARSET utf8 COLLATE utf8_bin",
            "CHARACTER SET ascii",
            "CHARSET utf8mb4 COLLATE utf8mb4_unicode_ci");

    private final Random random;
    private final boolean renamesColumns;
    private List<String> columns = List.of();
    private List<String> indexes = List.of();
    private List<String> foreignKeys = List.of();
    private String name = "t";

    RandomDdl(long seed, boolean renamesColumns) {
        this.random = new Random(seed);
        this.renamesColumns = renamesColumns;
    }

    String next(Schema schema) {
        if (schema.tables().isEmpty()) {
            return create();
        }
        TableDefinition table = schema.tables().values().iterator().next();
        columns = table.columns().stream().map(c -> Names.quote(c.name())).toList();
        indexes = table.indexes().stream().map(i -> Names.quote(i.name())).toList();
        foreignKeys =
                table.foreignKeys().stream().map(key -> Names.quote(key.name())).toList();
        name = table.id().quoted();
        return switch (random.nextInt(30)) {
            case 0, 1 -> "DROP TABLE " + name;
            case 2 -> "RENAME TABLE " + name + " TO t" + random.nextInt(9);
            case 3 -> "ALTER DATABASE " + pick(CHARSETS);
            case 4 -> "CREATE " + maybe("UNIQUE") + " INDEX i" + random.nextInt(5) + " ON " + name + parts();
            default -> "ALTER TABLE " + name + ' ' + several(4, this::alteration);
        };
    }

    private String create() {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        columns = names.subList(0, 2 + random.nextInt(4));
        return "CREATE TABLE t ("
                + columns.stream().map(name -> name + ' ' + definition()).collect(Collectors.joining(", "))
                + maybe(", " + several(2, this::key)) + ") " + maybe(pick(CHARSETS));
    }

    private String alteration() {
        return switch (random.nextInt(20)) {
            case 0, 1, 2 -> "ADD " + maybe("COLUMN ") + pick(NAMES) + ' ' + definition() + place();
            case 3, 4 -> "DROP " + maybe("COLUMN ") + pick(columns);
            case 5, 6 -> "MODIFY " + pick(columns) + ' ' + definition() + place();
            case 7, 8 -> "CHANGE " + pick(columns) + ' ' + pick(NAMES) + ' ' + definition() + place();
            case 9 -> swap(pick(columns), pick(columns));
            case 10, 11 -> "ADD " + key();
            case 12 -> indexes.isEmpty() ? "FORCE" : "DROP INDEX " + pick(indexes);
            case 13 -> indexes.isEmpty() ? "COMMENT 'x'" : "RENAME KEY " + pick(indexes) + " TO i" + random.nextInt(5);
            case 14 -> maybe("CONVERT TO ") + pick(CHARSETS);
            case 17 ->
                "ALTER " + pick(columns) + pick(List.of(" DROP DEFAULT", " SET DEFAULT '1'", " SET DEFAULT 'x'"));
            case 18 -> foreignKeyToItself();
            case 19 -> foreignKeys.isEmpty() ? "FORCE" : "DROP FOREIGN KEY " + pick(foreignKeys);
            case 15 -> "ENGINE = " + pick(List.of("InnoDB", "MyISAM"));
            default -> renamesColumns ? "RENAME COLUMN " + pick(columns) + " TO " + pick(NAMES) : "FORCE";
        };
    }

    private String swap(String one, String other) {
        return "CHANGE " + one + ' ' + other + ' ' + definition() + place() + ", CHANGE " + other + ' ' + one + ' '
                + definition();
    }

    private String definition() {
        String type = random.nextBoolean()
                ? pick(PLAIN_TYPES)
                : pick(TEXT_TYPES) + ' ' + pick(List.of("", "", "", "BINARY", "CHARSET binary", pick(CHARSETS)));
        return type
                + defaultFor(type)
                + pick(List.of("", "", "", " NOT NULL", " NOT NULL", " NULL", " UNIQUE", " NOT NULL UNIQUE"));
    }

    private String defaultFor(String type) {
        List<String> values = switch (type.split("[ (]", -1)[0]) {
            case "BLOB", "JSON", "TEXT" -> List.of("NULL");
            case "DATE" -> List.of("'2020-1-2'", "20200102");
            case "DATETIME" -> List.of("'2020-01-02 3:04'", "NOW(3)", "NOW(3) ON UPDATE NOW(3)");
            case "TIMESTAMP" -> List.of("CURRENT_TIMESTAMP(1)");
            case "ENUM" -> List.of("'x'", "'yz'");
            case "SET" -> List.of("''", "'q,p'");
            default -> List.of("1", "'1'", "TRUE", "012");
        };
        return random.nextInt(3) == 0 ? " DEFAULT " + pick(values) : "";
    }

    private String foreignKeyToItself() {
        return "ADD " + pick(List.of("", "", "CONSTRAINT " + Names.quote("f" + random.nextInt(99)))) + " FOREIGN KEY ("
                + pick(columns) + ") REFERENCES " + name + " (" + pick(columns) + ')' + maybe(" ON DELETE CASCADE");
    }

    private String key() {
        return pick(List.of("PRIMARY KEY", "UNIQUE", "KEY", "UNIQUE KEY i" + random.nextInt(5))) + parts();
    }

    private String parts() {
        return " (" + several(2, () -> pick(columns) + pick(List.of("", "", "", "", "(3)", " DESC"))) + ')';
    }

    private String place() {
        return pick(List.of("", "", " FIRST", " AFTER " + pick(columns)));
    }

    private String several(int most, Supplier<String> item) {
        return Stream.generate(item).limit(1 + random.nextInt(most)).collect(Collectors.joining(", "));
    }

    private String maybe(String text) {
        return random.nextBoolean() ? text : "";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
