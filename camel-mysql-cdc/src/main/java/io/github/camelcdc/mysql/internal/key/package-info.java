/**
 * Keys, and their order in the server's index.
 *
 * <p>The stream and the workers share these classes, so all are thread-safe. They read no rows, and ask the source only
 * for the sort weights of collated text, which they keep. The order is exactly that of the index, or it is refused.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.key;

import org.jspecify.annotations.NullMarked;
