/**
 * The names of tables and columns, and the patterns by which options choose them.
 *
 * <p>Everything here is immutable and may be used from any thread. It never talks to a server.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.table;

import org.jspecify.annotations.NullMarked;
