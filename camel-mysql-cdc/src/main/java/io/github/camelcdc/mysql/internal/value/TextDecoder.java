package io.github.camelcdc.mysql.internal.value;

/** Turns one character set's bytes into text. Thread-safe. */
interface TextDecoder {
    String decode(byte[] data, int from, int length);
}
