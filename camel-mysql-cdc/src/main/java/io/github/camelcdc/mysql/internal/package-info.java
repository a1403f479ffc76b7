/**
 * The two kinds of fault that every package throws: one that trying again will not cure, and one that may pass. Nothing
 * under this package is public API.
 */
@NullMarked
package io.github.camelcdc.mysql.internal;

import org.jspecify.annotations.NullMarked;
