package io.github.camelcdc.mysql.internal.sync.layout;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target's information_schema shows it.
 *
 * @param faults why no source table can be copied into it, each as a phrase such as "it is not a plain table"
 */
public record ExistingTable(List<Field> columns, List<Key> indexes, List<String> faults, boolean ignoresCase) {
    /**
     * A column.
     * @param baseType the type below a domain, or the quoted name of an enum type; else the same as {@code type}
     * @param definition on MySQL and MariaDB; else null
     * @param counter whether each insert that leaves it out gives it a new number
     * @param nondeterministic on PostgreSQL, whether its collation treats some different texts as equal
     */
    public record Field(
            String name,
            String type,
            String baseType,
            @Nullable Column definition,
            boolean nullable,
            boolean hasDefault,
            boolean generated,
            boolean counter,
            boolean nondeterministic) {
        /** Whether it is of a domain or an enum type, whose rules only the server knows. */
        public boolean hasOwnRules() {
            return !type.equals(baseType) || baseType.startsWith("\"");
        }

        boolean selfUpdating() {
            return definition != null && definition.extras().onUpdate() != null;
        }
    }

    /**
     * An index.
     *
     * @param parts its plain columns
     * @param expression the text of its other parts; empty if there are none
     * @param constraint whether it can be dropped only as a constraint
     * @param arbiter whether an upsert can use it to find the row to overwrite
     * @param nullsClash whether it treats two NULLs as equal, which no index of the source does
     */
    public record Key(
            String name,
            boolean primary,
            boolean unique,
            List<Index.Part> parts,
            String expression,
            boolean constraint,
            boolean arbiter,
            boolean nullsClash) {}

    @Nullable
    public Field column(String name) {
        return columns.stream()
                .filter(column -> isSame(column.name(), name))
                .findFirst()
                .orElse(null);
    }

    /** Whether a unique index is made of none but these columns. */
    public boolean hasUniqueIndexWithin(List<String> names) {
        return indexes.stream()
                .filter(index -> index.unique() && index.expression().isEmpty())
                .anyMatch(index -> index.parts().stream()
                        .allMatch(part -> names.stream().anyMatch(name -> isSame(name, part.column()))));
    }

    /** The column of this name or else, if there is just one, of this name in another letter case. */
    public @Nullable Field columnLike(String name) {
        List<Field> similar = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        return similar.size() == 1 ? similar.get(0) : column(name);
    }

    public boolean hasIndexNamed(String name) {
        return indexes.stream().anyMatch(index -> isSame(index.name(), name));
    }

    public boolean hasUniqueIndexNamed(String name) {
        return indexes.stream().anyMatch(index -> index.unique() && isSame(index.name(), name));
    }

    boolean isSame(String name, String other) {
        return ignoresCase ? name.equalsIgnoreCase(other) : name.equals(other);
    }
}
