/**
 * A capture's whole state as text, and the places where that is kept.
 *
 * <p>A save replaces the text wholly or not at all. Opening a store never changes the text, so one that is refused
 * stays as it was. The stores know nothing of the format.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
