package io.github.camelcdc.mysql.internal.sync.layout;

import java.util.Set;

/**
 * The details of a source table that its tracked definition lacks, such as comments and partitions, as last read from the source. The
 * source may have been ahead of the stream at that moment. So check anything from here before using it in a way that could reject a row.
 *
 * @param text the result of SHOW CREATE TABLE; empty if the table was gone, or if other captures may share it
 * @param version the source's, as in {@code 80402}
 * @param partitions the PARTITION BY clause for the target, which has room for every row still to come; or empty
 * @param unrounded the FLOAT(m,d) and DOUBLE(m,d) columns that hold a value which an insert would round
 */
public record LiveTable(String text, int version, String partitions, Set<String> unrounded) {}
