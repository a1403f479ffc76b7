/** The {@code mysql-cdc:} component. This package alone knows Camel; with {@code model} it is the public API. */
@NullMarked
package io.github.camelcdc.mysql;

import org.jspecify.annotations.NullMarked;
