/**
 * Makes a user's record or bean from a row. A value is never changed to make it fit, and an error never shows a value,
 * because errors are logged.
 */
@NullMarked
package io.github.camelcdc.mysql.internal.mapping;

import org.jspecify.annotations.NullMarked;
