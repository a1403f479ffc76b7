/**
 * JDBC connections to the source, its dialect, and the checks of its settings and of the account's privileges.
 *
 * <p>A {@code Source} may be used from any thread, and its pool has the only threads that this package starts. Nothing
 * here writes to the source, or changes state that the driver shares with the application.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.source;

import org.jspecify.annotations.NullMarked;
