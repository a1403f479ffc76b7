package io.github.camelcdc.mysql.internal.schema.ddl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a column that say where its values come from and who sees them.
 *
 * @param hasDefault whether it has a default other than NULL
 * @param generation its expression in the normal form of {@link Expressions}, or null if it is not generated
 */
public record ColumnAttributes(
        boolean autoIncrement,
        boolean invisible,
        boolean hasDefault,
        @Nullable String generation) {

    /** @param definition what follows the column's name, without FIRST or AFTER */
    static ColumnAttributes read(List<Token> definition) {
        boolean autoIncrement = false;
        boolean invisible = false;
        boolean hasDefault = false;
        String generation = null;
        for (Tokens in = new Tokens(definition); in.hasMore() && !in.startsWith("REFERENCES"); ) {
            Token token = in.next();
            if (token.isAny("AUTO_INCREMENT", "SERIAL")) {
                autoIncrement = true;
            } else if (token.isAny("VISIBLE", "INVISIBLE")) {
                invisible = token.is("INVISIBLE");
            } else if (token.is("DEFAULT")) {
                hasDefault = !in.next().is("NULL");
            } else if (token.is("AS")) {
                generation = Expressions.normalize(in.next().children());
            }
        }
        return new ColumnAttributes(autoIncrement, invisible, hasDefault, generation);
    }

    /** Whether adding the column, if it is nullable, gives every row a NULL. */
    public boolean startsAsNull() {
        return !autoIncrement && !hasDefault && generation == null;
    }
}
