/**
 * The queries that read a table in pages, and that find the bounds of its chunks. They run on the caller's thread and
 * connection: nothing here starts a thread or a transaction.
 *
 * <ul>
 *   <li>A page holds the first rows of its range in the order of their keys, and leaves none out.
 *   <li>A row that is larger than a page's budget is measured before it is read.
 *   <li>Statistics and bounds decide only how even the chunks are, never which rows are read.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.snapshot;

import org.jspecify.annotations.NullMarked;
