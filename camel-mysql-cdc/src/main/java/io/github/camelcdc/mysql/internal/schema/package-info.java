/**
 * Table definitions, read from the catalogue once and from then on derived from the DDL in the binlog.
 *
 * <ul>
 *   <li>A tracked definition is what the catalogue showed right after the statement that made it. Only plain indexes,
 *       on which no value depends, the spelling of expressions and labels that the catalogue cannot print may differ.
 *   <li>A statement that may have changed stored values or keys has an effect that says so.
 *   <li>A definition that cannot be derived leaves the schema, with an effect that says so.
 *   <li>A statement that concerns no tracked table has no effect, whether or not it can be parsed.
 * </ul>
 *
 * <p>The package has no threads, and all that it hands out is immutable. It only ever reads from the source.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema;

import org.jspecify.annotations.NullMarked;
