/**
 * Table definitions, read from the catalogue once and from then on derived from the DDL in the binlog.
 *
 * <ul>
 *   <li>A tracked definition is what the catalogue showed right after the statement that made it. Only plain indexes,
 *       on which no value depends, may differ.
 *   <li>A definition that cannot be derived leaves the schema, with an effect that says so.
 *   <li>A statement that concerns no tracked table has no effect, whether or not it can be parsed.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema;

import org.jspecify.annotations.NullMarked;
