package io.github.camelcdc.mysql.internal.capture.ledger;

import io.github.camelcdc.mysql.internal.table.TableId;

/**
 * How far one table's copy has got.
 *
 * @param rows the rows that the route has finished
 * @param chunks how many chunks the table has been cut into so far
 * @param reread whether it only reads some rows again by key, which is no copy of the table
 */
public record CopyStatus(TableId table, long rows, int chunksDone, int chunks, boolean done, boolean reread) {}
