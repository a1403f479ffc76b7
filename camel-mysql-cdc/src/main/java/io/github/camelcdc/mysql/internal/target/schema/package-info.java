/**
 * Gives each captured table its table on the target, and keeps their definitions alike: it creates, checks, alters,
 * renames, drops and repairs them, and records in a catalogue table what each was made for.
 *
 * <p>It has no thread. Tables are changed only on the stream's thread, while the route has none of their rows; any thread
 * may look a table up. It asks the source only what it takes to apply a row filter and to recognise the same server.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.target.schema;

import org.jspecify.annotations.NullMarked;
