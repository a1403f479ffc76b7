package io.github.camelcdc.mysql.internal.capture;

import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.schema.ShadowTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import io.github.camelcdc.mysql.model.InvalidDates;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which tables a session follows, and the access to each. Thread-safe. */
final class Tables {
    private final Map<TableId, TableAccess> accesses = new ConcurrentHashMap<>();
    private final Source source;
    private final Charsets charsets;
    private final InvalidDates invalidDates;

    final TableFilter filter;
    final ColumnFilter columns;

    /** @param checkpointTable where the checkpoint is kept, if that is a table; it is never captured */
    Tables(CaptureSettings settings, @Nullable TableId checkpointTable, Source source, Charsets charsets) {
        boolean ignoreCase = source.server().lowerCaseTableNames() != 0;
        TableFilter named = settings.tables().ignoringCase(ignoreCase);
        this.filter = checkpointTable == null ? named : named.without(checkpointTable);
        this.columns = settings.columns().ignoringCase(ignoreCase);
        this.invalidDates = settings.invalidDates();
        this.source = source;
        this.charsets = charsets;
    }

    /** Whether the table's definition is kept: it matches, or could be swapped in for one that does. */
    boolean tracks(TableId table) {
        if (filter.matches(table)) {
            return true;
        }
        TableId original = ShadowTables.originalOf(table);
        return original != null && filter.matches(original);
    }

    /**
     * Whether a table that has just appeared belongs to an online migration. Its name alone does not tell: without a
     * table to stand in for, {@code _archive_old} is a table like any other.
     */
    static boolean isShadow(TableId table, Predicate<TableId> exists) {
        TableId original = ShadowTables.originalOf(table);
        return original != null && exists.test(original);
    }

    @SuppressWarnings("ReferenceEquality") // A definition keeps its instance until DDL changes it.
    TableAccess access(TableDefinition definition) {
        TableAccess access = accesses.get(definition.id());
        if (access == null || access.definition != definition) {
            access = new TableAccess(definition, TableView.of(definition, columns, invalidDates), source, charsets);
            accesses.put(definition.id(), access);
        }
        return access;
    }

    void forget(TableId table) {
        accesses.remove(table);
    }
}
