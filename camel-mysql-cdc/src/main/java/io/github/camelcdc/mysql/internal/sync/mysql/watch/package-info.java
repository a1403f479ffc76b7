/**
 * Finds other clients' writes to a MySQL or MariaDB target during a cut-over. It reads the target's binlog or, without
 * one, counts writes with triggers. Start at {@code MySqlWatch}.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import org.jspecify.annotations.NullMarked;
