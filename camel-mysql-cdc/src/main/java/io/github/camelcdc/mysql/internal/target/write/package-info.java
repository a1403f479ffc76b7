/**
 * Turns events into statements on a target: folding, the order of deletes and writes, and foreign keys' actions.
 *
 * <p>It has no thread, and each object belongs to one transaction. It neither commits nor changes a table's definition.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.target.write;

import org.jspecify.annotations.NullMarked;
