/**
 * The binlog's socket: login, and events whose checksums have been verified. It knows nothing of transactions.
 *
 * <p>One thread reads a {@code Dump}, and any thread may close it. A {@code BackgroundReader} does that reading on a
 * thread of its own, and hands the events to the stream's thread. An event above 1 MB is handed over in pieces.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.binlog.wire;

import org.jspecify.annotations.NullMarked;
