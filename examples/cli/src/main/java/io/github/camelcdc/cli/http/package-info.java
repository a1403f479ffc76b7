/**
 * What {@code sync --http} serves: the status page, the status as JSON, the metrics and the health probe.
 *
 * <p>A request never reaches a database. It is answered from the status that the sync last handed over, and from what
 * one background thread has found on the target.
 */
@NullMarked
package io.github.camelcdc.cli.http;

import org.jspecify.annotations.NullMarked;
