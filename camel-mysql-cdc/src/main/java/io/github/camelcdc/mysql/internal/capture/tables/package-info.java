/**
 * Which tables and columns a capture delivers, and the means to read, decode and show each table's rows.
 *
 * <p>It has no thread. The stream and the workers share it, so it is thread-safe. It reads the ledger's definitions and
 * never changes them, and asks the source only about character sets and collations.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.capture.tables;

import org.jspecify.annotations.NullMarked;
