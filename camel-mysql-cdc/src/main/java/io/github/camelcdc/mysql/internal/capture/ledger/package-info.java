/**
 * All the state of a capture, and every decision about it: which change is delivered, when a page is released and how
 * it is folded, what a statement leads to, and where progress stands.
 *
 * <p>It has no thread, never blocks and does no I/O. The stream, the workers and the checkpoint's thread each call their own side of the {@link io.github.camelcdc.mysql.internal.capture.ledger.Ledger}, whose private lock guards everything here.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.capture.ledger;

import org.jspecify.annotations.NullMarked;
