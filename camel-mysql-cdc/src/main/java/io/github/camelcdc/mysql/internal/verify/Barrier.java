package io.github.camelcdc.mysql.internal.verify;

import io.github.camelcdc.mysql.internal.binlog.position.Offset;

/**
 * A transaction across which a table's rows cannot be moved, because the binlog does not show what it did to them.
 *
 * @param what completes "the target has not yet applied"
 */
record Barrier(Offset at, String what) {}
