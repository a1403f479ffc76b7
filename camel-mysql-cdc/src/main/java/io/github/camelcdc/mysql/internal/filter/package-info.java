/**
 * Row filters: their grammar, their meaning for a row, and the range of keys that can meet them.
 *
 * <p>A condition means what it means to the server, or it is refused. It is evaluated here, for the copy and the stream
 * alike, and never sent to the server: the source is only asked about single values, which are bound as parameters. The
 * stream and the workers share the public classes, so these are thread-safe.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.filter;

import org.jspecify.annotations.NullMarked;
