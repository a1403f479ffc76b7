package io.github.camelcdc.mysql.internal.sync.postgres.handover;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.CollationTraits;
import io.github.camelcdc.mysql.internal.sync.layout.ColumnSpec;
import io.github.camelcdc.mysql.internal.sync.layout.TableModel;
import io.github.camelcdc.mysql.internal.sync.postgres.ddl.MappedTypes;
import io.github.camelcdc.mysql.internal.sync.postgres.types.TypeName;
import io.github.camelcdc.mysql.internal.sync.product.Conversion;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Migration;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans what makes PostgreSQL refuse and fill as the source does: the limits of types, checks, defaults, ON UPDATE,
 * generated columns, AUTO_INCREMENT, and comments.
 *
 * <p>All of it is added at the cut-over, so none of it can reject a row of the sync. None of it scans a table: checks are
 * NOT VALID, and the rest is a {@link RowTrigger} or only changes the catalog.
 */
final class PostgresRules {
    private PostgresRules() {}

    static void plan(Connection connection, Migration migration, HandoverPlan plan) throws SQLException {
        if (migration.tables().isEmpty()) {
            return;
        }
        SourceRules source = SourceRules.read(migration);
        List<ExistingRules> existing = ExistingRules.read(connection, migration.tables());
        try (Proofs proofs = new Proofs(connection, migration.source(), plan.readsRows())) {
            for (int place = 0; place < existing.size(); place++) {
                Migration.Table table = migration.tables().get(place);
                new TableRules(table, source, existing.get(place), proofs, plan).plan();
                table.layout().columns().forEach(column -> noteDifferences(table, column, plan));
            }
        }
        if (!source.strict()) {
            migration
                    .databases()
                    .forEach(
                            database -> plan.add(
                                    new HandoverPlan.Difference(
                                            "sql_mode",
                                            database,
                                            "The source is not in strict mode, and adjusts a value that does not fit. PostgreSQL refuses it")));
        }
    }

    /** What the application must know of a type that the user has chosen for a column, or null if it behaves as the usual one. */
    private static @Nullable String adviceOnType(TableModel model, ColumnSpec column) {
        Conversion conversion = MappedTypes.conversion(model, column.source());
        if (conversion == null) {
            return null;
        } else if (conversion.needsZone()) {
            return "Its values were converted in the zone "
                    + String.valueOf(model.mapping().zone()).replaceFirst("^Z$", "UTC")
                    + ". Give the application's sessions that TimeZone";
        }
        return switch (TypeName.parse(column.type()).name()) {
            case "boolean" -> "It is a boolean, so statements must write TRUE and FALSE, or '1' and '0' in quotes";
            case "citext" ->
                "It ignores letter case only while the schema of the citext extension, usually public, is on the search_path";
            case TypeName.ENUM -> "It is an enum, which needs each label in its exact spelling, and not its number";
            case "text[]" -> "It is an array, so statements must write '{a,b}' for 'a,b'";
            default -> null;
        };
    }

    private static void noteDifferences(Migration.Table table, ColumnSpec column, HandoverPlan plan) {
        Column source = column.source();
        String name = table.nameOf(source.name());
        String collation = source.collation();
        String ofType = adviceOnType(table.model(), column);
        if (ofType != null) {
            plan.add(new HandoverPlan.Difference("type", name, ofType));
        } else if (!source.members().isEmpty()) {
            plan.add(
                    new HandoverPlan.Difference(
                            "label order",
                            name,
                            "An ENUM or SET is text on PostgreSQL. It sorts by the alphabet, and a comparison needs the label's exact"
                                    + " spelling. To sort by the definition, use ORDER BY array_position(ARRAY['first', 'second'], column)"));
        } else if (collation != null) {
            plan.add(
                    new HandoverPlan.Difference(
                            "text comparison",
                            table.id().toString(),
                            CollationTraits.isBinary(collation)
                                    ? "PostgreSQL counts trailing spaces, and sorts text by its database's collation. To sort by bytes, use COLLATE \"C\""
                                    : "PostgreSQL's =, LIKE, GROUP BY and DISTINCT tell letter case, accents and trailing spaces apart, and it sorts text"
                                            + " by its database's collation. Use lower() or ILIKE where the application relies on MySQL's comparison"));
        }
        if (source.autoIncrement() && !table.ours()) {
            plan.add(new HandoverPlan.Difference(
                    "counter",
                    name,
                    "Your own table numbers a row only if the INSERT leaves the column out or says DEFAULT, and not for NULL or 0."
                            + " An id that the application chooses does not raise the counter"));
        }
    }
}
