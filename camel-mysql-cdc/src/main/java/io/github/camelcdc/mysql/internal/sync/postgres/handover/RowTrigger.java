package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresNames;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.SourceBehavior;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.StoredValues;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.TextCollation;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Translator;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the trigger that does to a new or changed row what MySQL does. It adjusts values to their types, then applies
 * ON UPDATE, and last computes the generated columns. PostgreSQL's own generated columns would need a rewrite of the table.
 *
 * <p>Only values that a statement changes are looked at, so an old row with the empty ENUM value can still be updated.
 */
final class RowTrigger {
    /** Triggers fire in the order of their names, and these must see what the user's own have done to the row. */
    static final String NAME_PREFIX = "zz_mysql_";

    /**
     * A function cannot see which columns a statement sets. So a trigger on UPDATE OF the column fires first, and leaves
     * this value, which MySQL does not have, to say that the statement has set the column to its own value.
     */
    private static final String KEEP = "'-infinity'";

    private static final String ENUM = """
            labels := %2$s;
            IF %1$s <> ALL (labels) THEN
              label := (SELECT member FROM unnest(labels) WITH ORDINALITY AS members (member, place)
                WHERE %3$s = %4$s OR place::text = btrim(%1$s) ORDER BY place::text = btrim(%1$s), place LIMIT 1);
              IF label IS NULL THEN %5$s END IF;
              %1$s := label;
            END IF;""";

    /** A number stands for the members whose bits it has. */
    private static final String SET = """
            labels := %2$s;
            places := ARRAY(SELECT (SELECT min(place) FROM unnest(labels) WITH ORDINALITY AS members (member, place)
              WHERE %3$s = %4$s) FROM unnest(string_to_array(rtrim(%1$s), ',')) AS parts (part));
            IF array_position(places, NULL) IS NOT NULL THEN
              IF %1$s !~ '^[0-9]+$' THEN %5$s END IF;
              IF %1$s::numeric >= 2::numeric ^ cardinality(labels) THEN %5$s END IF;
              places := ARRAY(SELECT place FROM generate_subscripts(labels, 1) AS place
                WHERE mod(div(%1$s::numeric, 2::numeric ^ (place - 1)), 2) = 1);
            END IF;
            %1$s := array_to_string(ARRAY(SELECT labels[place] FROM generate_subscripts(labels, 1) AS place
              WHERE place = ANY (places) ORDER BY place), ',');""";

    private final TableId table;
    private final SourceBehavior behavior;
    private final List<String> guards = new ArrayList<>();
    private final List<String> adjustments = new ArrayList<>();
    private final Map<ColumnSpec, String> onUpdate = new LinkedHashMap<>();
    private final List<String> computations = new ArrayList<>();
    private final Set<String> cascaded = new LinkedHashSet<>();

    RowTrigger(TableId table, SourceBehavior behavior) {
        this.table = table;
        this.behavior = behavior;
    }

    /** Has a changed value rounded, padded or refused as the column's type does on the source. */
    void adjust(ColumnSpec column) {
        String value = newValue(column);
        String kept = StoredValues.kept(value, column, behavior);
        List<String> statements = new ArrayList<>();
        if (!kept.equals(value)) {
            statements.add(value + " := " + kept + ';');
        }
        ColumnDetails details = column.source().details();
        if (details != null && details.precision() > 0 && column.source().type() != ColumnType.YEAR) {
            statements.add("IF abs(%s) >= 1e%d THEN %s END IF;"
                    .formatted(value, details.precision() - details.decimals(), refuse(column)));
        }
        if (!column.source().members().isEmpty() && StoredValues.hasUsualType(column)) {
            statements.add(chooseLabels(column));
        }
        if (!statements.isEmpty()) {
            (column.source().extras().generationSql() == null ? adjustments : computations)
                    .add(when(value + " IS NOT NULL AND " + changed(column), statements));
        }
    }

    /** An old row's NULL, which stands for a zero date, stays when other columns change. */
    void replaceNull(ColumnSpec column, String sql, boolean onlyOnInsert) {
        adjustments.add(when(
                newValue(column) + " IS NULL AND (TG_OP = 'INSERT'" + (onlyOnInsert ? "" : " OR " + changed(column))
                        + ')',
                List.of(newValue(column) + " := " + sql + ';')));
    }

    void setOnUpdate(ColumnSpec column, String sql) {
        onUpdate.put(column, sql);
    }

    /** MySQL does not apply ON UPDATE to a row that a foreign key's action changes in this column. */
    void ignoreCascadesIn(ColumnSpec column) {
        cascaded.add(Quoting.name(column.name()));
    }

    /** An inserted NULL and DEFAULT look alike to a trigger, so only other values are refused. */
    void generate(ColumnSpec column, Translator.Translation translation) {
        String value = newValue(column);
        guards.add(when(
                value + " IS NOT NULL AND " + changed(column),
                List.of("RAISE generated_always USING MESSAGE = "
                        + Quoting.literal("column " + column.name() + " is generated, and cannot be given a value")
                        + ';')));
        guards.add(value + " := OLD." + Quoting.name(column.name()) + ';');
        computations.add(when(
                Stream.concat(
                                Stream.of("TG_OP = 'INSERT'"),
                                translation.inputs().stream().map(RowTrigger::changed))
                        .collect(Collectors.joining(" OR ")),
                List.of(value + " := " + translation.sql() + ';')));
    }

    /** The most serious thing that is lost without the trigger. */
    LossKind lossKind() {
        return !guards.isEmpty()
                ? LossKind.GENERATED_COLUMNS
                : !onUpdate.isEmpty() ? LossKind.DEFAULTS : LossKind.CHECKS;
    }

    /** The statements that turn the table's present triggers into these. There are none if it has them already. */
    List<String> statements(Map<String, String> present) {
        String body = body();
        String function = function(table, "rules");
        String on = " ON " + Quoting.table(table);
        Map<String, String> triggers = new TreeMap<>();
        int place = 0;
        for (ColumnSpec column : onUpdate.keySet()) {
            triggers.put(
                    PostgresNames.hashed(NAME_PREFIX + "keep_" + column.name()),
                    "UPDATE OF %s%s FOR EACH ROW WHEN (NEW.%1$s IS NOT DISTINCT FROM OLD.%1$s) EXECUTE FUNCTION %s(%d)"
                            .formatted(Quoting.name(column.name()), on, function, place++));
        }
        if (!guards.isEmpty() || !adjustments.isEmpty() || !onUpdate.isEmpty() || !computations.isEmpty()) {
            triggers.put(
                    NAME_PREFIX + "rules",
                    "INSERT OR UPDATE" + on + " FOR EACH ROW EXECUTE FUNCTION " + function + "()");
        }
        List<String> statements = new ArrayList<>();
        if (triggers.keySet().stream().allMatch(name -> body.equals(present.get(name)))) {
            return statements;
        }
        present.keySet().stream()
                .filter(name -> name.startsWith(NAME_PREFIX) && !name.equals(CounterTrigger.NAME))
                .forEach(name -> statements.add("DROP TRIGGER " + Quoting.name(name) + on));
        statements.add(
                "CREATE OR REPLACE FUNCTION " + function + "() RETURNS trigger LANGUAGE plpgsql AS " + quoteBody(body));
        triggers.forEach(
                (name, definition) -> statements.add("CREATE TRIGGER " + Quoting.name(name) + " BEFORE " + definition));
        return statements;
    }

    /** The quoted name of one of a table's trigger functions. */
    static String function(TableId table, String purpose) {
        return Quoting.table(new TableId(table.database(), PostgresNames.hashed(table.table() + "_mysql_" + purpose)));
    }

    static String quoteBody(String body) {
        String quote = "$rules$";
        while (body.contains(quote)) {
            quote = "$_" + quote.substring(1);
        }
        return quote + body + quote;
    }

    private String body() {
        List<String> marks = new ArrayList<>();
        List<String> statements = new ArrayList<>(guards);
        List<String> stamps = new ArrayList<>();
        onUpdate.forEach((column, now) -> {
            String value = newValue(column);
            String untouched = "untouched[" + marks.size() + ']';
            marks.add(
                    when("TG_ARGV[0] = '" + marks.size() + '\'', List.of(value + " := " + KEEP + ';', "RETURN NEW;")));
            statements.add(
                    untouched + " := " + value + " IS NOT DISTINCT FROM OLD." + Quoting.name(column.name()) + ';');
            statements.add(when(value + " = " + KEEP, List.of(value + " := OLD." + Quoting.name(column.name()) + ';')));
            stamps.add(when(untouched, List.of(value + " := " + now + ';')));
        });
        statements.addAll(0, marks);
        statements.addAll(adjustments);
        if (!stamps.isEmpty()) {
            statements.add("compared := NEW;");
            if (!cascaded.isEmpty()) {
                statements.add(when(
                        "pg_trigger_depth() > 1",
                        cascaded.stream()
                                .map(name -> "compared." + name + " := OLD." + name + ';')
                                .toList()));
            }
            statements.add(when("TG_OP = 'UPDATE'", List.of(when("record_image_ne(compared, OLD)", stamps))));
        }
        statements.addAll(computations);
        statements.add("RETURN NEW;");
        return "\nDECLARE\n  labels text[]; label text; places bigint[]; untouched boolean[]; compared record;\nBEGIN\n"
                + indented(statements) + "END\n";
    }

    private static String chooseLabels(ColumnSpec column) {
        List<String> members = column.source().members();
        TextCollation own = TextCollation.of(column.source());
        TextCollation collation = own.isKnown()
                ? own
                : new TextCollation(own.name().endsWith("_ci") ? "utf8mb4_general_ci" : "utf8mb4_0900_bin", false);
        boolean ascii = members.stream().allMatch(member -> member.chars().allMatch(c -> c < 0x80));
        boolean set = column.source().type() == ColumnType.SET;
        return (set ? SET : ENUM)
                .formatted(
                        newValue(column),
                        members.stream().map(Quoting::literal).collect(Collectors.joining(", ", "ARRAY[", "]")),
                        collation.key("member", ascii),
                        collation.key(set ? "part" : "rtrim(" + newValue(column) + ')', ascii),
                        refuse(column));
    }

    private static String refuse(ColumnSpec column) {
        return "RAISE check_violation USING MESSAGE = format('column %I does not take the value %L', "
                + Quoting.literal(column.name()) + ", " + newValue(column) + ");";
    }

    /** OLD is NULL in an INSERT. Documents are compared as text, since 1 and 1.0 are equal in jsonb. */
    private static String changed(ColumnSpec column) {
        return "NEW.%s IS DISTINCT FROM OLD.%1$s"
                .formatted(Quoting.name(column.name()) + (column.type().startsWith("json") ? "::text" : ""));
    }

    private static String newValue(ColumnSpec column) {
        return "NEW." + Quoting.name(column.name());
    }

    private static String when(String condition, List<String> statements) {
        return "IF " + condition + " THEN\n" + indented(statements) + "END IF;";
    }

    /** Each line break is between statements or clauses, since {@link Quoting#literal} escapes those of a text. */
    private static String indented(List<String> statements) {
        return String.join("\n", statements).indent(2);
    }
}
