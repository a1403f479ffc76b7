/**
 * The workers that copy tables, page by page, and the coordinator that starts and ends their copies.
 *
 * <p>Each worker has a thread and a connection of its own. The coordinator runs on the stream's thread, between
 * transactions. Both read the source, report each step to the ledger, and reach the route only through delivery.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.capture.copy;

import org.jspecify.annotations.NullMarked;
