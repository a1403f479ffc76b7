/**
 * The Spring Boot starter. Its properties and their metadata both come from the component's catalogue JSON, so a new
 * option needs no change here. It uses only what Boot 3 and Boot 4 have in common.
 */
@NullMarked
package io.github.camelcdc.mysql.springboot;

import org.jspecify.annotations.NullMarked;
