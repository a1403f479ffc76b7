/**
 * Keeps the promise: at every moment the route has seen exactly the copied key ranges, as they stood at the stream
 * position. {@link io.github.camelcdc.mysql.internal.capture.Ledger} holds that state and makes every decision about
 * it, without I/O; the other classes are the threads around it.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.capture;

import org.jspecify.annotations.NullMarked;
