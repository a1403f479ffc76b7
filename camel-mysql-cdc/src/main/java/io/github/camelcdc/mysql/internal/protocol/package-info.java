/**
 * The client protocol on a socket that is already logged in: its packets, and prepared queries whose binary rows are
 * read in place. It starts no thread, opens no connection and knows no table.
 *
 * <ul>
 *   <li>A reply is read to its end, or else its connection is closed. The next command never meets the rest of one.
 *   <li>A reply that is cut short, out of order or malformed is an error, and never a shorter result.
 *   <li>No message contains a row's values.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.protocol;

import org.jspecify.annotations.NullMarked;
