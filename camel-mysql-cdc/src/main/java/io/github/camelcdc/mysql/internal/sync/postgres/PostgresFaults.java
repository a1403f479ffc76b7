package io.github.camelcdc.mysql.internal.sync.postgres;

import io.github.camelcdc.mysql.internal.sync.postgres.ddl.PostgresViews;
import io.github.camelcdc.mysql.internal.sync.product.TargetColumn;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what kind of failure an error of PostgreSQL is, and which column caused it. */
final class PostgresFaults {
    /** As in {@code invalid input syntax for type integer: "x"} and {@code value "x" is out of range}. Later lines quote whole rows. */
    static final Pattern QUOTED_VALUE = Pattern.compile("(?s)(?<=value |: |time zone )\"(.*?\"(?= is out of range)|.*)"
            + "|(?<=byte sequence )0x\\w+( 0x\\w+)*|(?<=field value out of range: ).*");

    private PostgresFaults() {}

    static TargetFault classify(SQLException fault) {
        String state = Objects.requireNonNullElse(fault.getSQLState(), "08000");
        return switch (state) {
            case "25006" -> TargetFault.READ_ONLY;
            case "53100" -> TargetFault.FULL;
            case "53200" ->
                String.valueOf(fault.getMessage()).contains("max_locks_per_transaction")
                        ? TargetFault.LOCK_SLOTS
                        : TargetFault.MEMORY;
            case PostgresViews.DEPENDED_ON -> TargetFault.DEPENDED_ON;
            case "42501" -> TargetFault.GRANT;
            case "55P03", "55006" -> TargetFault.CONTENTION;
            case "55000" ->
                String.valueOf(fault.getMessage()).contains("REPLICA IDENTITY")
                        ? TargetFault.REPLICA_IDENTITY
                        : TargetFault.OTHER;
            case "42P01", "42703", "3F000" -> TargetFault.MISSING;
            case "23505" -> TargetFault.DUPLICATE;
            case "23502", "23514", "54000" -> TargetFault.VALUE;
            default ->
                switch (state.substring(0, 2)) {
                    case "08", "53", "57", "58" -> TargetFault.CONNECTION;
                    case "40" -> TargetFault.CONTENTION;
                    case "28", "3D" -> TargetFault.LOGIN;
                    case "22" -> TargetFault.VALUE;
                    default -> TargetFault.OTHER;
                };
        };
    }

    /**
     * As {@link TargetDialect#namingColumn}. Only COPY says in which column a value failed. So after an INSERT the rows go through a COPY
     * that keeps none of them.
     */
    static SQLException namingColumn(
            SQLException fault,
            Connection connection,
            TargetTable table,
            List<TargetColumn> columns,
            List<@Nullable Object[]> rows) {
        String state = String.valueOf(fault.getSQLState());
        String message = String.valueOf(fault.getMessage());
        for (TargetColumn column : columns) {
            boolean key = table.key().contains(column);
            boolean merged = state.equals("23505")
                    ? message.lines().skip(1).anyMatch(line -> line.split("=", 2)[0].contains(column.name()))
                    : key
                            && (state.equals("21000")
                                    || (state.equals("23502") && message.contains('"' + column.name() + '"')));
            if (merged && column.merges()) {
                return new SQLException(
                        "column " + column.name()
                                + " is citext, which takes two of the source's values for one, since they differ"
                                + " only in letter case. Give it the type text, or change one of the two on the source",
                        "22000");
            }
        }
        // Only a bad value (class 22) or a domain's check can be traced to one column.
        if (!state.startsWith("22") && !(state.equals("23514") && message.contains("domain"))) {
            return fault;
        }
        SQLException named = namingColumnOfCopy(fault, columns);
        if (named == null) {
            try {
                connection.rollback();
                PostgresCopy.loadText(
                        connection, PostgresDialect.copyInto(table, columns) + " WHERE FALSE", columns, rows);
            } catch (SQLException again) {
                named = namingColumnOfCopy(again, columns);
            }
        }
        return named != null ? named : fault;
    }

    private static @Nullable SQLException namingColumnOfCopy(SQLException fault, List<TargetColumn> columns) {
        String message = String.valueOf(fault.getMessage());
        return columns.stream()
                .filter(column -> message.contains(", column " + column.name() + ": "))
                .findFirst()
                .map(column -> new SQLException("column " + column.name() + ", " + message, fault.getSQLState()))
                .orElse(null);
    }
}
