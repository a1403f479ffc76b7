package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as written, with the synonyms of its type resolved.
 *
 * @param type the name that the catalogue has for it
 * @param sizes the numbers in parentheses after the type
 * @param nullable null if the statement leaves it open
 * @param binaryCollation whether the BINARY attribute asks for the character set's binary collation
 */
public record ColumnClause(
        String name,
        String type,
        List<Integer> sizes,
        boolean unsigned,
        @Nullable Boolean nullable,
        CharsetClause charset,
        boolean binaryCollation,
        List<Label> members,
        ColumnAttributes attributes) {}
