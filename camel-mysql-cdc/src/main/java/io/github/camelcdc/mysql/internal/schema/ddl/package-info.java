/**
 * Turns the text of a logged statement into records. It knows syntax only: what a clause does to a table is decided in
 * the parent package.
 *
 * <ul>
 *   <li>The server has already accepted each statement, so nothing here validates one.
 *   <li>The kind of a statement and the tables that it names are found from its tokens. So a statement about another
 *       table costs little and cannot fail.
 *   <li>Column definitions, key definitions and clauses of unknown kind are parsed by Debezium's MySQL grammar, one at
 *       a time, and only when asked for. Expressions are blanked and MariaDB's additions taken out first, so one
 *       grammar serves every server.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema.ddl;

import org.jspecify.annotations.NullMarked;
