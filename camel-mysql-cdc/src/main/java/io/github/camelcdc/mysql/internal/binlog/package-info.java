/**
 * Turns the events of {@code wire} into committed transactions, and finds positions in a server's binlog.
 *
 * <ul>
 *   <li>Only whole, committed transactions leave this package, and memory is bounded by the largest event that is
 *       needed. The rows of unwanted tables are passed over in pieces.
 *   <li>A position is always a boundary between transactions, and its GTID set holds exactly what a stream from there
 *       will not deliver.
 *   <li>An event is understood, marked as ignorable, or refused. Nothing is passed over because it failed to parse.
 * </ul>
 *
 * <p>On the reader thread a {@code Dump} turns packets into events. On the polling thread an {@code Assembler} makes
 * groups of them, a {@code PositionTracker} moves the position over each, and the {@link BinlogStream} gives them out
 * as transactions. The package only reads from the source, and writes nothing but temporary files.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.binlog;

import org.jspecify.annotations.NullMarked;
