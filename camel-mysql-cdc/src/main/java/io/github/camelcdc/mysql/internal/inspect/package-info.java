/**
 * Looks at the servers before a capture runs, and lists all that is wrong or risky with them.
 *
 * <p>It runs on the caller's thread, with connections of its own. It only reads: it creates, locks and stores nothing on
 * either side.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.inspect;

import org.jspecify.annotations.NullMarked;
