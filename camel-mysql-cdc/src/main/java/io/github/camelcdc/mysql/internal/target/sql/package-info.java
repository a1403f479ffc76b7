/**
 * How to talk to a target: its connections, its dialect, and how each value is written to it and read back.
 *
 * <p>It has no thread. A {@code TargetDatabase} is shared, and each of its connections belongs to one thread at a time. It
 * knows nothing of the source's connections or of the capture.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.target.sql;

import org.jspecify.annotations.NullMarked;
