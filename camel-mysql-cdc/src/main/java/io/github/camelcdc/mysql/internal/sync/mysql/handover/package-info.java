/**
 * Plans the cut-over to MySQL or MariaDB: what the tables still lack of the source's definitions, and the statements
 * that add it. Start at {@code MySqlHandover}.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.sync.mysql.handover;

import org.jspecify.annotations.NullMarked;
