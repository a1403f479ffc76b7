package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one change of a parent row does to one captured table, as far as the copy cares.
 *
 * @param via the tables whose rows a sink must have, to find out which rows of this one are concerned
 * @param slots the places in a row of the columns that say which rows are concerned; empty if the binlog does not say
 * @param oldValues a row with the old values in those places
 *
 * @param changesKey whether the rows' keys change
 * @param crossesFilter whether columns change on which the table's filter depends
 */
@SuppressWarnings("ArrayRecordComponent") // Cascades are never compared.
public record Cascade(
        TableId table,
        Set<TableId> via,
        List<Integer> slots,
        @Nullable Object[] oldValues,

        boolean changesKey,
        boolean crossesFilter) {}
