/**
 * A capture's whole state as text, and the places where that is kept.
 *
 * <p>{@code Checkpoints} is the way in. {@code Entries} cuts a checkpoint into entries and finds those that changed,
 * {@code PartChain} decides which texts hold them, and a {@code CheckpointStore} keeps texts without knowing their
 * format. A save replaces the checkpoint wholly or not at all. Opening never changes a text, so a checkpoint that is
 * refused stays as it was.
 *
 * <p>The work runs on the caller's thread, one call at a time, except that any thread may close. The package touches only
 * its own files, rows or keys.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
