package io.github.camelcdc.mysql.internal.sync.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.Batches;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.TimedQuery;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.product.DdlDialect.Hazard;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.InvalidDates;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * For {@code check}, looks in the source's rows for values that the target cannot store, such as zero dates. It first reads the start of
 * every table, many tables to a query. It then reads the larger tables in full, until its 15 seconds are up.
 */
final class DataCheck {
    private static final int FIRST_ROWS = 20_000;
    private static final int TABLES_PER_QUERY = 25;
    private static final Duration TIME = Duration.ofSeconds(15);
    private static final Duration TIME_PER_QUERY = Duration.ofSeconds(5);
    private static final String NOT_FOUND = "-";

    private record Table(TableModel model, List<Hazard> hazards) {}

    private final TablePlans plans;
    private final List<Table> tables;
    private final long deadline = System.nanoTime() + TIME.toNanos();
    private final Set<TableId> whollySeen = new HashSet<>();

    /** By table and hazard, the key of a row that has it. */
    private final Map<TableId, Map<Hazard, String>> found = new HashMap<>();

    DataCheck(TablePlans plans, List<TableModel> models) {
        this.plans = plans;
        this.tables = models.stream()
                .sorted(Comparator.comparing(model -> model.source().id().toString()))
                .map(model -> new Table(
                        model,
                        plans.ddl().hazardsOf(model).stream()
                                .filter(hazard -> reachesTarget(model, hazard))
                                .toList()))
                .filter(table -> !table.hazards().isEmpty())
                .toList();
    }

    /** Before the copy, a value that is found is sure to stop the capture. After it, such a value is only a risk. */
    List<Problem> run(boolean beforeCopy) {
        for (List<Table> batch : Batches.of(tables, TABLES_PER_QUERY)) {
            read(batch, false);
        }
        partlySeen().forEach(table -> read(List.of(table), true));

        Map<Problem, List<String>> places = new LinkedHashMap<>();
        for (Table table : tables) {
            TableId id = table.model().source().id();
            found.getOrDefault(id, Map.of())
                    .forEach((hazard, key) -> places.computeIfAbsent(
                                    problemOf(table.model(), hazard, beforeCopy), unused -> new ArrayList<>())
                            .add(id + "." + hazard.columns().get(0).name() + (key.isEmpty() ? "" : " (" + key + ')')));
        }
        List<Problem> problems = new ArrayList<>();
        places.forEach((problem, names) ->
                problems.add(new Problem(problem.refused(), problem.text().formatted(String.join(", ", names)))));
        List<TableId> unsure =
                partlySeen().stream().map(table -> table.model().source().id()).toList();
        if (!unsure.isEmpty() && !adjusts()) {
            problems.add(
                    new Problem(
                            false,
                            "Not all rows of " + Names.some(unsure) + " could be read in " + TIME.toSeconds()
                                    + " seconds. A zero date or a NUL character in the others would stop the capture until you correct it, or set onUnfitValue=adjust"));
        }
        return problems;
    }

    private boolean reachesTarget(TableModel model, Hazard hazard) {
        return hazard.kind() != Hazard.Kind.INVALID_DATE
                || isOfKey(model, hazard)
                || plans.source().options().invalidDates() != InvalidDates.NULL;
    }

    private static boolean isOfKey(TableModel model, Hazard hazard) {
        return model.key().contains(hazard.columns().get(0).name());
    }

    private boolean adjusts() {
        return plans.settings().onUnfitValue() == OnUnfitValue.ADJUST;
    }

    /** Its text has a placeholder for the columns. */
    private Problem problemOf(TableModel model, Hazard hazard, boolean beforeCopy) {
        if (hazard.kind() == Hazard.Kind.LONG_KEY) {
            return new Problem(
                    false,
                    "A key may be too long for the target's index, which would stop the capture: %s. Shorten it on the source");
        }
        boolean date = hazard.kind() == Hazard.Kind.INVALID_DATE;
        String text = "The target cannot store "
                + (date ? "a zero date or another that does not exist" : "a NUL character") + ", as in %s. ";
        if (isOfKey(model, hazard)) {
            return new Problem(
                    beforeCopy,
                    text
                            + "These are key columns, so correct such rows on the source, or leave them out with rowFilters");
        }
        String adjusting = "onUnfitValue=adjust writes " + (date ? "NULL" : "U+FFFD") + " instead";
        return adjusts()
                ? new Problem(false, text + adjusting)
                : new Problem(beforeCopy, text + "Correct such values on the source. Or " + adjusting);
    }

    private List<Table> partlySeen() {
        return tables.stream()
                .filter(table -> !whollySeen.contains(table.model().source().id()))
                .toList();
    }

    private void read(List<Table> some, boolean wholly) {
        long nanos = Math.min(deadline - System.nanoTime(), TIME_PER_QUERY.toNanos());
        if (nanos <= 0) {
            return;
        }
        String query = IntStream.range(0, some.size())
                .mapToObj(place -> queryOf(place, some.get(place), wholly))
                .collect(Collectors.joining(" UNION ALL "));
        Source source = plans.source().source();
        source.query(jdbc -> Optional.ofNullable(TimedQuery.run(
                        jdbc, source.server().dialect(), Duration.ofNanos(nanos), query, row -> {
                            Table table = some.get(row.getInt(1));
                            TableId id = table.model().source().id();
                            List<String> keys = List.of(row.getString(3).split(",", -1));
                            for (int i = 0; i < keys.size(); i++) {
                                if (!keys.get(i).equals(NOT_FOUND)) {
                                    found.computeIfAbsent(id, unused -> new LinkedHashMap<>())
                                            .putIfAbsent(
                                                    table.hazards().get(i),
                                                    new String(HexFormat.of().parseHex(keys.get(i)), UTF_8));
                                }
                            }
                            return row.getLong(2) < FIRST_ROWS ? List.of(id) : List.<TableId>of();
                        })))
                .ifPresent(rows -> rows.forEach(whollySeen::addAll));
    }

    /** One row: the table's place, how many rows the limit has counted, and for each hazard a key in hex. */
    private String queryOf(int place, Table table, boolean wholly) {
        TableModel model = table.model();
        String key = model.key().stream()
                .filter(name -> !model.isMasked(name))
                .map(model::stored)
                .map(column -> ", CONCAT(_utf8mb4 X'" + HexFormat.of().formatHex((column.name() + '=').getBytes(UTF_8))
                        + "', LEFT(CONVERT(" + shown(column) + " USING utf8mb4), 40))")
                .collect(Collectors.joining("", "CONCAT_WS(' ', NULL", ")"));
        StringJoiner keys = new StringJoiner(", ");
        StringJoiner results = new StringJoiner(", ");
        StringJoiner any = new StringJoiner(" OR ", " AND (", ")");
        for (int i = 0; i < table.hazards().size(); i++) {
            String condition = table.hazards().get(i).condition();
            keys.add("IF(" + condition + ", CAST(" + key + " AS BINARY), NULL) AS k" + i);
            results.add("IFNULL(HEX(MIN(k" + i + ")), '" + NOT_FOUND + "')");
            any.add(condition);
        }
        return "SELECT " + place + " AS place, COUNT(*) AS seen, CONCAT_WS(',', " + results + ") AS found FROM (SELECT "
                + keys + " FROM "
                + model.source().id().quoted() + " WHERE ("
                + plans.scopeOf(model.source().id()).condition() + ')' + (wholly ? any : "")
                + " LIMIT " + FIRST_ROWS + ") AS first_rows";
    }

    private static String shown(Column column) {
        String name = Names.quote(column.name());
        return switch (column.type()) {
            case BINARY, VARBINARY, BLOB, BIT, GEOMETRY -> "CONCAT('0x', HEX(" + name + "))";
            default -> "REPLACE(CONVERT(" + name + " USING utf8mb4), CHAR(0 USING utf8mb4), '?')";
        };
    }
}
