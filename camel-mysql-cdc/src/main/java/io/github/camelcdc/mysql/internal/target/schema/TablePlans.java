package io.github.camelcdc.mysql.internal.target.schema;

import io.github.camelcdc.mysql.internal.capture.tables.SourceTables;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.table.TargetNames;
import io.github.camelcdc.mysql.internal.target.sql.TargetSettings;
import io.github.camelcdc.mysql.model.OnExistingRows;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import org.jspecify.annotations.Nullable;

/** What the options ask for each source table: its name on the target, and its model. Immutable. */
record TablePlans(SourceTables source, TargetSettings settings, TargetNames names, DdlDialect ddl) {
    TableId nameOf(TableId table) {
        return ddl.tableName(names.nameOf(table, ignoresCase()));
    }

    boolean ignoresCase() {
        return source.source().server().lowerCaseTableNames() != 0;
    }

    /** Dates that have once been made NULL stay so, and their columns must go on taking that. */
    TableModel modelOf(TableDefinition table, @Nullable CatalogueEntry entry) {
        boolean nullDates = (settings.onUnfitValue() == OnUnfitValue.ADJUST && !ddl.hasInvalidDates())
                || (entry != null && entry.current().model().nullDates());
        return TableModel.of(
                table,
                source.rulesFor(table.id()),
                source.source().server().dialect().mariaDb(),
                nullDates);
    }

    @Nullable
    String filterOf(TableId table) {
        return source.options().rows().conditionOf(table);
    }

    /** Without a copy, the rows that are there are expected. */
    OnExistingRows onExistingRows() {
        return !source.copiesUnasked() && settings.onExistingRows() == OnExistingRows.FAIL
                ? OnExistingRows.REPAIR
                : settings.onExistingRows();
    }
}
