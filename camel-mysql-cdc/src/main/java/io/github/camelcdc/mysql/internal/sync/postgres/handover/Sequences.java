package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.Counter;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds and raises the sequences from which columns take their ids. */
public final class Sequences {
    private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE);
    private static final int TABLES_PER_QUERY = 100;

    private static final String NAMES = """
            SELECT COALESCE(pg_get_serial_sequence(tab, col), (
                SELECT min(d.refobjid::regclass::text) FROM pg_attribute a
                JOIN pg_attrdef f ON f.adrelid = a.attrelid AND f.adnum = a.attnum
                JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid
                JOIN pg_sequence s ON s.seqrelid = d.refobjid
                WHERE a.attrelid = tab::regclass AND a.attname = col::name), (
                -- A default can name its sequence by a text, which the server resolves only when it is used.
                SELECT coalesce(CASE WHEN named !~ '[.]' THEN to_regclass(quote_ident(home) || '.' || named) END, to_regclass(named))::text
                FROM pg_attribute a JOIN pg_attrdef f ON f.adrelid = a.attrelid AND f.adnum = a.attnum,
                replace(substring(pg_get_expr(f.adbin, f.adrelid) FROM 'nextval[(]+''(.*)''::text'), '''''', '''') AS named
                WHERE a.attrelid = tab::regclass AND a.attname = col::name), '')
            FROM unnest(?::text[], ?::text[], ?::text[]) WITH ORDINALITY AS wanted (tab, col, home, place) ORDER BY place""";

    private record Found(int place, BigInteger pastRows, BigInteger present) {}

    private Sequences() {}

    /** For each counter, the quoted name of its column's sequence, or an empty text if there is none. */
    public static List<String> namesOf(Connection connection, List<Counter> counters) throws SQLException {
        return Sql.list(
                connection,
                NAMES,
                row -> row.getString(1),
                connection.createArrayOf(
                        "text",
                        counters.stream()
                                .map(each -> Quoting.table(each.table()))
                                .toArray()),
                connection.createArrayOf(
                        "text", counters.stream().map(Counter::column).toArray()),
                connection.createArrayOf(
                        "text",
                        counters.stream().map(each -> each.table().database()).toArray()));
    }

    static Counter.Raise raise(Connection connection, List<Counter> counters) throws SQLException {
        List<String> names = namesOf(connection, counters);
        List<HandoverPlan.Step> steps = new ArrayList<>();
        Map<TableId, BigInteger> raised = new HashMap<>();
        for (int from = 0; from < counters.size(); from += TABLES_PER_QUERY) {
            String query = IntStream.range(from, Math.min(counters.size(), from + TABLES_PER_QUERY))
                    .mapToObj(place -> stateOf(place, counters.get(place), names.get(place)))
                    .collect(Collectors.joining(" UNION ALL "));
            for (Found found : Sql.list(
                    connection,
                    query,
                    row -> new Found(
                            row.getInt(1),
                            row.getBigDecimal(2).toBigInteger(),
                            row.getBigDecimal(3).toBigInteger()))) {
                Counter counter = counters.get(found.place());
                // Copied rows did not take their ids from the sequence, and those of other captures may be past the
                // source's counter.
                BigInteger next = counter.next().max(found.pastRows());
                raised.put(counter.table(), next.max(found.present()));
                if (names.get(found.place()).isEmpty() || found.present().compareTo(next) < 0) {
                    steps.add(counter.step(raising(counter, names.get(found.place()), next)));
                }
            }
            connection.rollback();
        }
        return new Counter.Raise(steps, raised);
    }

    private static String stateOf(int place, Counter counter, String sequence) {
        return "SELECT " + place + ", COALESCE(MAX(" + Quoting.name(counter.column()) + "), 0)::numeric + 1, "
                + (sequence.isEmpty()
                        ? "1::numeric"
                        : "(SELECT last_value::numeric + is_called::int FROM " + sequence + ')')
                + " FROM " + Quoting.table(counter.table());
    }

    private static List<String> raising(Counter counter, String known, BigInteger next) {
        List<String> statements = new ArrayList<>();
        String table = Quoting.table(counter.table());
        String sequence = !known.isEmpty()
                ? known
                : Quoting.table(new TableId(
                        counter.table().database(),
                        "seq_" + UUID.randomUUID().toString().replace("-", "")));
        String id = Quoting.literal(sequence) + "::regclass";
        if (known.isEmpty()) {
            statements.add("CREATE SEQUENCE " + sequence + " OWNED BY " + table + '.' + Quoting.name(counter.column()));
            statements.add("ALTER TABLE " + table + " ALTER " + Quoting.name(counter.column()) + " SET DEFAULT nextval("
                    + id + ')');
        }
        // setval takes the last id given, so a counter that the source has used up stays used up.
        statements.add("SELECT setval(seqrelid, LEAST("
                + next.subtract(BigInteger.ONE).min(LARGEST) + ", seqmax)) FROM pg_sequence, " + sequence
                + " WHERE seqrelid = " + id + " AND last_value::numeric + is_called::int < " + next);
        return statements;
    }
}
