/**
 * Column values: one codec per type, which reads both a snapshot's result sets and the binlog's row images.
 *
 * <ul>
 *   <li>A stored value gives equal objects on both paths, whatever the time zone and charset of the JVM or the server.
 *   <li>Damaged bytes end in a {@code CaptureException}. No length is trusted before it is checked against the input.
 *   <li>No message contains a row's values.
 * </ul>
 */
@NullMarked
package io.github.camelcdc.mysql.internal.value;

import org.jspecify.annotations.NullMarked;
