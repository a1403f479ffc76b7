package io.github.camelcdc.mysql.internal.value;

/** Takes one value that is not NULL from a row image. */
interface ImageReader {
    Object read(Bytes in);
}
