package io.github.camelcdc.mysql.internal.capture.tables;

import io.github.camelcdc.mysql.internal.source.Server;
import io.github.camelcdc.mysql.internal.table.ColumnFilter;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.model.InvalidDates;
import org.jspecify.annotations.Nullable;

/**
 * The options that choose what the route sees.
 *
 * @param text the options behind {@code tables} as they were typed, by which a later start sees that they changed
 */
public record SelectionSettings(TableFilter tables, String text, ColumnFilter columns, InvalidDates invalidDates) {
    /** The options as they apply on one server. The table that holds the checkpoint, if any, is never captured. */
    public SelectionSettings on(Server server, @Nullable TableId checkpointTable) {
        boolean ignoreCase = server.lowerCaseTableNames() != 0;
        TableFilter named = tables.ignoringCase(ignoreCase);
        return new SelectionSettings(
                checkpointTable == null ? named : named.without(checkpointTable),
                text,
                columns.ignoringCase(ignoreCase),
                invalidDates);
    }
}
