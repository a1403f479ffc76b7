package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides which character set a statement meant by {@code utf8} on MariaDB. The session's
 * old_mode decides whether that name means utf8mb3 or utf8mb4, and the binlog does not record it.
 *
 * <p>So the statement is applied with both meanings, and the results are compared with the current information_schema. If a later statement makes the choice
 * wrong, values are still right: both character sets are decoded alike, and a table map of either width is accepted.
 */
record Utf8Readings(ServerLookup lookup) {

    /** The outcome that agrees better with information_schema. If neither does, the one under the server's default. */
    Outcome choose(Outcome usual, Outcome other) {
        int votesForOther = 0;
        for (TableId table : usual.schema().tablesDifferingFrom(other.schema())) {
            TableDefinition present = presentDefinition(table);
            if (present != null) {
                votesForOther += distance(usual.schema().tables().get(table), present)
                        - distance(other.schema().tables().get(table), present);
            }
        }
        for (String database : usual.schema().databasesDifferingFrom(other.schema())) {
            if (Objects.equals(
                    lookup.presentCollation(database),
                    other.schema().databaseCollations().get(database))) {
                votesForOther++;
            }
        }
        return votesForOther > 0 ? other : usual;
    }

    /**
     * The table's current definition. If a migration's shadow table is gone, its original is read, because the shadow
     * table has usually replaced it.
     */
    private @Nullable TableDefinition presentDefinition(TableId table) {
        TableDefinition present = lookup.presentDefinition(table);
        TableId original = ShadowTables.originalOf(table);
        return present == null && original != null ? lookup.presentDefinition(original) : present;
    }

    /**
     * How far a derived definition's collations are from the current ones. An unknown definition scores worse than one
     * that agrees, and better than any that does not.
     */
    private static int distance(@Nullable TableDefinition derived, TableDefinition present) {
        if (derived == null) {
            return 1;
        }
        int differences = derived.collation().equals(present.collation()) ? 0 : 1;
        for (Column column : derived.columns()) {
            int place = present.indexOf(column.name());
            if (place >= 0
                    && !Objects.equals(
                            column.collation(), present.columns().get(place).collation())) {
                differences++;
            }
        }
        return 2 * differences;
    }
}
