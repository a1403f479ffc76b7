package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What information_schema says of a table, as far as a {@link TriggerWatch} needs it.
 *
 * @param fingerprint changes with the table's columns, indexes, foreign keys and triggers
 * @param plain whether it is an InnoDB table without partitions. An exchanged partition would leave no trace
 * @param parents the tables whose changes cascade into it, which fires no trigger
 */
record WatchedTable(Set<String> fingerprint, boolean plain, Set<String> triggers, Set<TableId> parents) {
    private static final String CATALOG = """
            SELECT IF(ENGINE = 'InnoDB' AND CREATE_OPTIONS NOT LIKE '%partitioned%', 'plain', 'other'), HEX(TABLE_NAME), '', HEX(CONCAT(CREATE_TIME))
            FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?
            UNION ALL SELECT 'columns', HEX(TABLE_NAME), '', HEX(SUM(ORDINAL_POSITION * (CRC32(COLUMN_NAME) + CRC32(COLUMN_TYPE)
              + CRC32(IS_NULLABLE) + CRC32(EXTRA) + IFNULL(CRC32(COLUMN_DEFAULT), 1) + IFNULL(CRC32(COLLATION_NAME), 1))))
            FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? GROUP BY 2
            UNION ALL SELECT 'indexes', HEX(TABLE_NAME), '', HEX(SUM(SEQ_IN_INDEX * (CRC32(INDEX_NAME) + IFNULL(CRC32(COLUMN_NAME), 1) + NON_UNIQUE)))
            FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ? GROUP BY 2
            UNION ALL SELECT 'trigger', HEX(EVENT_OBJECT_TABLE), HEX(TRIGGER_NAME), HEX(CONCAT(CREATED))
            FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?
            UNION ALL SELECT IF(UPDATE_RULE IN ('RESTRICT', 'NO ACTION') AND DELETE_RULE IN ('RESTRICT', 'NO ACTION'), 'key', 'cascade'),
              HEX(TABLE_NAME), HEX(UNIQUE_CONSTRAINT_SCHEMA), HEX(REFERENCED_TABLE_NAME)
            FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = ?""";

    private record Fact(String kind, TableId table, String first, String second) {}

    /** Those of the tables that exist, in one query for each database. */
    static Map<TableId, WatchedTable> read(Connection connection, Collection<TableId> tables) throws SQLException {
        List<Fact> facts = new ArrayList<>();
        for (String database : tables.stream().map(TableId::database).distinct().toList()) {
            facts.addAll(Sql.list(
                    connection,
                    CATALOG,
                    row -> new Fact(
                            row.getString(1), new TableId(database, text(row, 2)), text(row, 3), hexOrText(row)),
                    Collections.nCopies(5, database).toArray()));
        }
        Set<TableId> wanted = Set.copyOf(tables);
        return facts.stream()
                .filter(fact -> wanted.contains(fact.table()))
                .collect(Collectors.groupingBy(
                        Fact::table, Collectors.collectingAndThen(Collectors.toList(), WatchedTable::of)));
    }

    private static WatchedTable of(List<Fact> facts) {
        return new WatchedTable(
                facts.stream().map(Fact::toString).collect(Collectors.toSet()),
                facts.stream().anyMatch(fact -> fact.kind().equals("plain")),
                facts.stream()
                        .filter(fact -> fact.kind().equals("trigger"))
                        .map(Fact::first)
                        .collect(Collectors.toSet()),
                facts.stream()
                        .filter(fact -> fact.kind().equals("cascade"))
                        .map(fact -> new TableId(fact.first(), fact.second()))
                        .collect(Collectors.toSet()));
    }

    private static String hexOrText(ResultSet row) throws SQLException {
        return row.getString(1).equals("cascade") ? text(row, 4) : String.valueOf(row.getString(4));
    }

    /** Names come in hexadecimal, because information_schema's collations would merge some and cannot all be mixed. */
    private static String text(ResultSet row, int place) throws SQLException {
        return new String(HexFormat.of().parseHex(Objects.requireNonNullElse(row.getString(place), "")), UTF_8);
    }
}
