/**
 * Keys, their order, pages and chunk bounds. Nothing here starts a thread or a transaction.
 *
 * <ul>
 *   <li>Keys compare exactly as the server's index does. An order that cannot be reproduced is refused.
 *   <li>A page holds the first rows of its range in that order, and leaves none out.
 *   <li>Statistics and bounds decide only how even the chunks are, never which rows are read.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.snapshot;

import org.jspecify.annotations.NullMarked;
