/**
 * The binlog connection, its transactions and its positions.
 *
 * <ul>
 *   <li>Only whole, committed transactions leave this package, and memory is bounded by the largest single event.
 *   <li>A position is always a boundary between transactions, and its GTID set holds exactly what a stream from there
 *       will not deliver.
 *   <li>An event is understood, marked as ignorable, or refused. Nothing is passed over because it failed to parse.
 * </ul>
 *
 * <p>On the reader thread a {@code Dump} turns packets into events, which a {@code Feed} hands over. On the polling
 * thread an {@code Assembler} makes groups of them, {@code Progress} moves the position over each, and the
 * {@link BinlogStream} gives them out as transactions.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.binlog;

import org.jspecify.annotations.NullMarked;
