package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a column that say where its values come from, and how they are kept and shown.
 *
 * @param defaultValue null if none is written
 * @param onUpdate whether it has ON UPDATE CURRENT_TIMESTAMP
 * @param generation its expression in the normal form of {@link Expressions}, or null if it is not generated
 * @param generationSql the same expression as SQL
 */
public record ColumnAttributes(
        boolean autoIncrement,
        boolean invisible,
        @Nullable DefaultClause defaultValue,
        boolean onUpdate,
        @Nullable String generation,
        @Nullable String generationSql,
        boolean stored,
        boolean zerofill,
        boolean compressed,
        @Nullable Long srid) {

    /** @param definition what follows the column's name, without FIRST or AFTER */
    static ColumnAttributes read(List<Token> definition) {
        boolean autoIncrement = false;
        boolean invisible = false;
        DefaultClause defaultValue = null;
        List<Token> generation = null;
        Long srid = null;
        Set<String> otherWords = new HashSet<>();
        for (Tokens in = new Tokens(definition); in.hasMore() && !in.startsWith("REFERENCES"); ) {
            Token token = in.next();
            if (token.isAny("AUTO_INCREMENT", "SERIAL")) {
                autoIncrement = true;
                in.accept("DEFAULT", "VALUE");
            } else if (token.isAny("VISIBLE", "INVISIBLE")) {
                invisible = token.is("INVISIBLE");
            } else if (token.is("DEFAULT")) {
                List<Token> value = new ArrayList<>(List.of(in.next()));
                value.addAll(in.until(PlainColumn.ATTRIBUTES));
                defaultValue = DefaultClause.read(value);
            } else if (token.is("AS")) {
                generation = in.next().children();
            } else if (token.is("SRID")) {
                srid = Long.valueOf(in.next().text());
            } else if (token.isAny("COLLATE", "CHARSET") || in.accept("=")) {
                in.next();
            } else {
                otherWords.add(token.keyword());
            }
        }
        return new ColumnAttributes(
                autoIncrement,
                invisible,
                defaultValue,
                otherWords.contains("UPDATE"),
                generation == null ? null : Expressions.normalize(generation),
                generation == null ? null : SqlText.of(generation),
                otherWords.contains("STORED") || otherWords.contains("PERSISTENT"),
                otherWords.contains("ZEROFILL"),
                definition.stream().anyMatch(token -> token.is("COMPRESSED")),
                srid);
    }

    /** Whether adding the column, if it is nullable, gives every row a NULL. */
    public boolean startsAsNull() {
        return !autoIncrement
                && generation == null
                && (defaultValue == null || defaultValue.kind() == DefaultClause.Kind.NULL);
    }
}
