/**
 * Writes the row filters that share the captured tables out among several captures, which are called parts.
 *
 * <p>It runs on the caller's thread, and only reads from the source.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.split;

import org.jspecify.annotations.NullMarked;
