/**
 * Shows captures in Camel's health checks, JMX, the dev console and Micrometer.
 *
 * <p>It has no thread, and runs on those of whoever asks. It reads a capture's status, and passes on the
 * actions that JMX asks for. It is the one internal
 * package that may know Camel.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.monitoring;

import org.jspecify.annotations.NullMarked;
