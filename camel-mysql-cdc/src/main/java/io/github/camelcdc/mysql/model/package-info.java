/** The public values: events, status and the enums of the options. Nothing here depends on another package. */
@NullMarked
package io.github.camelcdc.mysql.model;

import org.jspecify.annotations.NullMarked;
