/**
 * Table definitions, and the classes that read them and other objects from information_schema.
 *
 * <p>A {@code TableDefinition} describes one table, and a {@code Schema} all tracked tables at one position. A capture
 * reads a definition once. From then on the package {@code tracker} derives it from the statements in the binlog, and
 * reports each statement's {@code Effect}.
 *
 * <p>The package has no threads, and all that it hands out is immutable. It changes no table on any server.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema;

import org.jspecify.annotations.NullMarked;
