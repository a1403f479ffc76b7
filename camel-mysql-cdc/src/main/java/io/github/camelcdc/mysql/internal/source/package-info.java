/** Connections to the source, its dialect and the start-up checks. Nothing here writes to the source. */
@NullMarked
package io.github.camelcdc.mysql.internal.source;

import org.jspecify.annotations.NullMarked;
