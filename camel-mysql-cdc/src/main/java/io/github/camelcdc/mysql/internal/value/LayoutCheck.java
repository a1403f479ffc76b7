package io.github.camelcdc.mysql.internal.value;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.protocol.WireType;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a table map event matches the table definition that we track: in its number of columns, names, signedness
 * and character sets. The column types are checked by the codecs.
 */
record LayoutCheck(TableDefinition table, Dialect dialect, Charsets charsets) {

    static LayoutMismatchException mismatch(TableId table, String finding) {
        return new LayoutMismatchException("Rows of " + table + " in the binlog do not fit its tracked definition: "
                + finding + ". The table may have been altered with sql_log_bin off, and must be copied again");
    }

    void verify(RowMetadata logged) {
        verifyCount(logged.columns());
        verifyNames(logged.names());
        Column withOtherSign = firstWithOtherSign(logged.unsigned(true));
        if (withOtherSign != null && firstWithOtherSign(logged.unsigned(false)) != null) {
            throw mismatch(
                    table.id(),
                    "column " + withOtherSign.name() + " is logged as "
                            + (withOtherSign.unsigned() ? "signed" : "unsigned"));
        }
    }

    /**
     * Call this only after the column types have been checked, because the types decide which logged collation belongs
     * to which column.
     */
    void verifyCharsets(RowMetadata logged) {
        logged.collations(dialect).forEach((place, collation) -> {
            if (place < table.columns().size()) {
                Column column = table.columns().get(place);
                String charset = charsets.charsetOfCollation(collation);
                boolean bothUtf8 = Charsets.isUtf8(charset) && Charsets.isUtf8(Codecs.charsetOf(column));
                if (!bothUtf8 && !charset.equals(Codecs.charsetOf(column))) {
                    throw mismatch(
                            table.id(),
                            "column " + column.name() + " is logged in " + charset + ", not "
                                    + Codecs.charsetOf(column));
                }
            }
        });
    }

    CaptureException otherType(Column column, LoggedColumn logged) {
        boolean oldFormat = logged.type()
                == switch (column.type()) {
                    case TIME -> WireType.TIME;
                    case DATETIME -> WireType.DATETIME;
                    case TIMESTAMP -> WireType.TIMESTAMP;
                    default -> -1;
                };
        if (oldFormat) {
            return new CaptureException("Column " + column.name() + " of " + table.id() + " has fractional seconds in"
                    + " MariaDB 5.3's temporal format, which is not supported. Run: SET GLOBAL mysql56_temporal_format"
                    + " = ON; ALTER TABLE " + table.id().quoted() + " FORCE; then copy the table again");
        }
        return mismatch(
                table.id(),
                "column " + column.name() + " is tracked as " + column.type() + " (length " + column.length()
                        + ", scale " + column.scale() + ") but logged with type code " + logged.type()
                        + " and metadata " + logged.metadata());
    }

    private void verifyCount(List<LoggedColumn> logged) {
        int count = table.columns().size();
        if (logged.size() < count || !mayBeHidden(logged.subList(count, logged.size()))) {
            throw mismatch(table.id(), "they have " + logged.size() + " columns, not " + count);
        }
    }

    private boolean mayBeHidden(List<LoggedColumn> extra) {
        if (dialect.logsColumnsOfFunctionalIndexes()
                && table.indexes().stream().anyMatch(index -> index.parts().isEmpty())) {
            return true;
        }
        return extra.size() <= table.indexes().stream().filter(Index::hashed).count()
                && extra.stream().allMatch(column -> column.type() == WireType.LONGLONG);
    }

    private void verifyNames(List<String> names) {
        for (int i = 0; i < Math.min(names.size(), table.columns().size()); i++) {
            String name = table.columns().get(i).name();
            if (!name.equalsIgnoreCase(names.get(i))) {
                throw mismatch(table.id(), "column " + name + " is logged as " + names.get(i));
            }
        }
    }

    private @Nullable Column firstWithOtherSign(Map<Integer, Boolean> unsigned) {
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            if (column.type().isInteger() && unsigned.getOrDefault(i, column.unsigned()) != column.unsigned()) {
                return column;
            }
        }
        return null;
    }
}
