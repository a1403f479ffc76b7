/**
 * Works out what a statement in the binlog did to the tables' definitions and rows. {@code SchemaTracker} is the way in.
 *
 * <ul>
 *   <li>A tracked definition is what information_schema showed right after the statement that made it. Only the
 *       spelling of expressions, and what information_schema cannot print, may differ. Where a statement leaves a
 *       default, a plain index or a foreign key in doubt, the definition says that it is incomplete.
 *   <li>A statement that may have changed stored values or keys has an {@code Effect} that says so.
 *   <li>A definition that cannot be derived is removed from the schema, with an {@code Effect} that says so.
 *   <li>A statement that concerns no tracked table, nor the parent of one, has no effect, whether or not it can be
 *       parsed.
 * </ul>
 *
 * <p>{@code StatementRules} applies a statement to a {@code SchemaDraft}. For CREATE and ALTER TABLE, {@code
 * TableEditor} derives the new definition, and {@code Alteration} judges what that did to the rows. The package has no
 * threads, and only ever reads from the source.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.schema.tracker;

import org.jspecify.annotations.NullMarked;
