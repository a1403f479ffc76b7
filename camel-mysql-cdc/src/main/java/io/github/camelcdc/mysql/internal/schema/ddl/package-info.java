/**
 * Parses the text of a logged SQL statement into records. This package knows only syntax; what a clause does to a table
 * is decided in the package {@code tracker}.
 * <ul>
 * <li>The server has already accepted each statement, so nothing here validates one.
 * <li>The kind of a statement, and the tables that it names, are found from its tokens alone. So a statement about a
 *     table that is not captured costs little and cannot fail.
 * <li>Column definitions, index definitions and unknown clauses are parsed by Debezium's MySQL grammar, one at a time
 *     and only on demand. Expressions are replaced by a placeholder and MariaDB's extensions are removed first, so that
 *     one grammar serves every server.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema.ddl;

import org.jspecify.annotations.NullMarked;
