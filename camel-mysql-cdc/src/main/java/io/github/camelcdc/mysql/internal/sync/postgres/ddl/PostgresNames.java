package io.github.camelcdc.mysql.internal.sync.postgres.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.checkpoint.Digests;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnMapping;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.expression.Quoting;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Names on PostgreSQL. The server cuts a name to 63 bytes wherever it is written, so the application's queries find a name that is
 * cut in the same way. Only a name that would then clash with another ends in a hash.
 *
 * <p>Tables share one namespace with indexes and sequences. When a table needs a name that one of those has, the index or sequence
 * takes a spare name.
 */
public final class PostgresNames {
    static final int MOST_BYTES = 63;

    /** Finds the names that we or the server may have given to an index or a sequence. Java and PostgreSQL read it alike. */
    static final String GENERATED = "_(seq[0-9]*|pkey|[0-9a-f]{8}|[0-9a-f]{10}(_[a-z])?)$";

    private static final Pattern GENERATED_PATTERN = Pattern.compile(GENERATED);
    private static final int HASH_BYTES = 4;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private PostgresNames() {}

    /** The name as the server reads it. */
    public static String cut(String name) {
        return cut(name, MOST_BYTES);
    }

    /** A name that the server does not cut. A long one ends in a hash of the whole, so that names stay distinct. */
    public static String hashed(String name) {
        return hashed(name, MOST_BYTES);
    }

    /** A name of at most so many bytes. A longer one ends in a hash of the whole, so that names stay distinct. */
    static String hashed(String name, int bytes) {
        if (cut(name, bytes).equals(name)) {
            return name;
        }
        String suffix = '_' + Digests.sha256(name, HASH_BYTES);
        return cut(name, bytes - suffix.length()) + suffix;
    }

    /** The target's name for a column, by the source's name in any letter case. */
    static String column(TableModel model, String name) {
        String mapped = model.mapping()
                .names()
                .get(
                        model.source().indexOf(name) < 0
                                ? name
                                : model.stored(name).name());
        String sourceName = model.mapping().lowerCase() ? ColumnMapping.toLowerCase(name) : name;
        if (mapped != null) {
            return mapped;
        } else if (SYSTEM_COLUMNS.contains(sourceName)) {
            String free = sourceName + '_';
            while (model.sees(free)
                    && (model.mapping().lowerCase() || model.stored(free).name().equals(free))) {
                free += '_';
            }
            return free;
        }
        String cut = cut(sourceName);
        boolean hashed = !cut.equals(sourceName)
                && (model.hashesLongNames()
                        || model.columns().stream()
                                        .filter(other -> model.mapping().lowerCase()
                                                ? cut(other.name()).equalsIgnoreCase(cut)
                                                : cut(other.name()).equals(cut))
                                        .count()
                                > 1);
        return hashed ? hashed(sourceName) : cut;
    }

    /** The name that an index has in place of its own, if a table has that. */
    public static String spare(String index) {
        return "_mysql_cdc_" + Digests.sha256(index, 12);
    }

    /** The statements that rename any index or column's sequence which has the name that a table is about to take. */
    static List<String> freeName(TableId name) {
        if (!GENERATED_PATTERN.matcher(name.table()).find()) {
            return List.of();
        }
        String alter = "ALTER TABLE " + Quoting.table(name) + " RENAME TO ";
        String holder = "to_regclass(" + Quoting.plainLiteral(Quoting.table(name)) + ')';
        return List.of(block("CASE (SELECT relkind FROM pg_class WHERE oid = " + holder + ") WHEN 'i' THEN " + alter
                + spare(name.table())
                + "; WHEN 'S' THEN EXECUTE " + Quoting.plainLiteral(alter + "_mysql_cdc_sequence_") + " || " + holder
                + "::oid; ELSE NULL; END CASE"));
    }

    /** A statement about an index of a table, which the server runs for the index's spare name if that is the one to use. */
    static String underEitherName(TableId table, String index, UnaryOperator<String> statement) {
        UnaryOperator<String> holder =
                name -> "to_regclass(" + Quoting.plainLiteral(Quoting.table(new TableId(table.database(), name))) + ')';
        return block("IF " + holder.apply(spare(index))
                + " IS NOT NULL OR EXISTS (SELECT FROM pg_class WHERE relkind = 'r' AND oid = " + holder.apply(index)
                + ") THEN " + statement.apply(spare(index)) + "; ELSE " + statement.apply(index) + "; END IF");
    }

    /** Notes each table and column that the application's name for it does not find. */
    public static void plan(Migration migration, HandoverPlan plan) {
        for (Migration.Table table : migration.tables()) {
            String alter = "ALTER TABLE " + Quoting.table(table.name()) + " RENAME ";
            String id = table.id().toString();
            if (endsInHash(table.id().table(), table.name().table())) {
                plan.add(lost(
                        id,
                        table.name().table(),
                        alter + "TO " + Quoting.name(cut(table.id().table()))));
            }
            if (endsInHash(table.id().database(), table.name().database())) {
                plan.add(lost(
                        table.id().database(),
                        table.name().database(),
                        "ALTER SCHEMA " + Quoting.name(table.name().database()) + " RENAME TO "
                                + Quoting.name(cut(table.id().database()))));
            }
            for (ColumnSpec column : table.layout().columns()) {
                String name = column.source().name();
                if (SYSTEM_COLUMNS.contains(name)) {
                    plan.add(new Loss(
                            LossKind.NAMES,
                            id + '.' + name,
                            id + '.' + name + " is named " + column.name() + " on the target, where " + name
                                    + " is a system column. Have the application use that name"));
                } else if (endsInHash(name, column.name())) {
                    plan.add(lost(
                            id + '.' + name,
                            column.name(),
                            alter + Quoting.name(column.name()) + " TO " + Quoting.name(cut(name))));
                }
            }
        }
    }

    private static boolean endsInHash(String source, String target) {
        return !target.equals(source) && target.equals(hashed(source));
    }

    private static Loss lost(String name, String onTarget, String rename) {
        return new Loss(
                LossKind.NAMES,
                name,
                name + " is named " + onTarget + " on the target, because PostgreSQL's names end after 63 bytes."
                        + " Have the application use that name or, unless another name has the same 63 bytes, run after the cut-over: "
                        + rename);
    }

    /** A statement that runs PL/pgSQL once. */
    static String block(String body) {
        return "DO " + Quoting.plainLiteral("BEGIN " + body + "; END");
    }

    private static String cut(String name, int bytes) {
        String start = name;
        while (start.getBytes(UTF_8).length > bytes) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start;
    }
}
