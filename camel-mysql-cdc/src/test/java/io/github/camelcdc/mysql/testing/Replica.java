package io.github.camelcdc.mysql.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A sink that upserts and deletes by key, and notes every event that does not follow from the one before. Tables
 * without a key are multisets.
 */
public final class Replica {
    private final Map<String, Map<String, List<String>>> tables = new HashMap<>();
    private final List<String> faults = new ArrayList<>();
    private boolean refreshes;

    /** From now on a READ may repeat a row, if it says exactly what the earlier events have said. */
    public synchronized void expectRefreshes() {
        refreshes = true;
    }

    public synchronized void apply(ChangeEvent event) {
        if (event.table() == null || event.operation().equals("CASCADE")) {
            return;
        }
        Map<String, List<String>> rows = tables.computeIfAbsent(event.table(), name -> new HashMap<>());
        if (event.operation().equals("TRUNCATE")) {
            rows.clear();
        }
        String key = text(event.key());
        if (event.before() != null) {
            String before = text(event.before());
            List<String> held = rows.getOrDefault(key == null ? before : key, new ArrayList<>());
            if (!held.remove(before)) {
                faults.add(event + " does not follow from " + held);
                held.clear();
            }
        }
        if (event.after() != null) {
            String after = text(event.after());
            List<String> held = rows.computeIfAbsent(key == null ? after : key, unused -> new ArrayList<>());
            if (refreshes && key != null && event.operation().equals("READ")) {
                held.remove(after);
            }
            if (key != null && !held.isEmpty()) {
                faults.add(event + " repeats " + held);
                held.clear();
            }
            held.add(after);
        }
    }

    /** The first few breaks in the history of a key. */
    public synchronized List<String> faults() {
        return faults.stream().limit(5).toList();
    }

    public synchronized List<String> rows(String table) {
        return tables.getOrDefault(table, Map.of()).values().stream()
                .flatMap(List::stream)
                .sorted()
                .toList();
    }

    /** Compares every value of every table with the server's own SELECT. Tables that are gone must be empty. */
    public void assertEquals(TestServer server, String database) {
        Set<String> names;
        try (Connection connection = server.connect("")) {
            names = new TreeSet<>(Sql.list(
                    connection,
                    "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE = 'BASE TABLE'",
                    row -> row.getString(1),
                    database));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        names.forEach(table -> assertEquals(server, database, table));
        synchronized (this) {
            tables.keySet().stream()
                    .filter(table -> !names.contains(table))
                    .forEach(table -> assertThat(rows(table)).as(table).isEmpty());
        }
    }

    public void assertEquals(TestServer server, String database, String table) {
        List<String> expected = Oracle.rows(server, database, table).stream()
                .map(Replica::text)
                .sorted()
                .toList();
        List<String> actual = rows(table);
        assertThat(firstNotIn(expected, actual))
                .as("rows missing from %s, which has instead %s", table, firstNotIn(actual, expected))
                .isEmpty();
        assertThat(firstNotIn(actual, expected)).as("ghost rows in %s", table).isEmpty();
        assertThat(actual.equals(expected))
                .as("%s has each row as often as the source", table)
                .isTrue();
    }

    private static List<String> firstNotIn(List<String> rows, List<String> others) {
        Set<String> set = new HashSet<>(others);
        return rows.stream().filter(row -> !set.contains(row)).limit(3).toList();
    }

    /** A row's names, types and values, in order. */
    public static String text(Map<String, Object> row) {
        if (row == null) {
            return null;
        }
        StringBuilder text = new StringBuilder();
        row.forEach((name, value) -> text.append(name)
                .append('=')
                .append(value == null ? "" : value.getClass().getSimpleName() + ':')
                .append(
                        value instanceof byte[] bytes
                                ? HexFormat.of().formatHex(bytes)
                                : value instanceof float[] floats ? Arrays.toString(floats) : value)
                .append(' '));
        return text.toString();
    }
}
