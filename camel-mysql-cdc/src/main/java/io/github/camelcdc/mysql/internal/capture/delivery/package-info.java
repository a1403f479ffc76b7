/**
 * Every call to the route: order, batches and retries. {@link io.github.camelcdc.mysql.internal.capture.delivery.Delivery}
 * is the way in, and every event leaves through the one {@code RetryingSink}.
 *
 * <p>Rows of pages are delivered on their workers' threads. Changes are delivered on the stream's thread or, with batches
 * or several stream workers, on one thread for each lane. It tells the ledger what the route has finished, and never
 * talks to the source.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.capture.delivery;

import org.jspecify.annotations.NullMarked;
