/**
 * What every package may use: the two kinds of fault, and the means by which a capture's threads wait and stop. Nothing
 * under this package is public API.
 */
@NullMarked
package io.github.camelcdc.mysql.internal;

import org.jspecify.annotations.NullMarked;
