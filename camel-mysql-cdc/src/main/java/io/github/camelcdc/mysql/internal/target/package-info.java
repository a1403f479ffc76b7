/**
 * Keeps a second database equal to the source. This package holds its progress and puts its parts together.
 *
 * <p>It has no thread: rows are written on the threads that run the route, and tables are changed on the stream's. The capture
 * knows it only through the interfaces that the capture declares.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.target;

import org.jspecify.annotations.NullMarked;
