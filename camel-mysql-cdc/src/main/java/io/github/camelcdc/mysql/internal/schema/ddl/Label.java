package io.github.camelcdc.mysql.internal.schema.ddl;

/**
 * A member of an ENUM or a SET.
 *
 * @param hexadecimal whether the text is the digits of bytes in the column's character set
 */
public record Label(String text, boolean hexadecimal) {}
