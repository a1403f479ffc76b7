package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.UnknownDefinitionException;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.KeyClause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a table's indexes once its new columns are known. One instance serves one statement.
 *
 * <p>The server silently drops the index that it made for a foreign key when another one can serve, and
 * information_schema does not say which indexes those are. So we may keep an index that the server has dropped. The definition is then marked as incomplete, and a later index may get another name here than on the server. If that could make us choose the wrong key, the definition is reported as unknown.
 */
final class IndexEditor {
    private static final int POINT_BYTES = 25;

    private final ColumnRules rules;
    private final TableDefinition old;
    private final List<TableEditor.Slot> slots;
    private final String engine;
    private final KeySizes sizes;
    private final Map<String, Index> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private boolean certain = true;

    IndexEditor(ColumnRules rules, TableDefinition old, List<TableEditor.Slot> slots, String engine) {
        this.rules = rules;
        this.old = old;
        this.slots = slots;
        this.engine = engine;
        this.sizes = new KeySizes(rules.collations(), engine);
    }

    /** The indexes in the order of their names. */
    List<Index> edit(List<Clause> clauses) {
        Map<String, Index> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        old.indexes().forEach(index -> kept.put(index.name(), index));
        Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Clause clause : clauses) {
            if (clause instanceof Clause.DropKey drop) {
                requireCertain(drop, kept.remove(drop.name()));
            } else if (clause instanceof Clause.DropConstraint drop
                    && old.foreignKeys().stream().noneMatch(key -> key.name().equalsIgnoreCase(drop.name()))) {
                kept.computeIfPresent(drop.name(), (name, index) -> index.unique() ? null : index);
            } else if (clause instanceof Clause.RenameKey rename) {
                newNames.put(rename.oldName(), rename.newName());
            }
        }
        kept.values().forEach(index -> carryOver(index, newNames.getOrDefault(index.name(), index.name())));

        List<Clause.AddKey> added = Clause.only(Clause.AddKey.class, clauses);
        added.stream()
                .filter(add -> !add.ifNotExists() || !isPresent(add.key()))
                .forEach(add -> dropImplicitIndexesServedBy(add.key()));
        List<Index> existing = List.copyOf(indexes.values());
        existing.stream()
                .filter(index -> index.origin() == Index.Origin.IMPLICIT)
                .filter(index -> existing.stream()
                        .anyMatch(other -> other.origin() == Index.Origin.DECLARED
                                && other.kind() != Index.Kind.FULLTEXT
                                && startsWith(other.parts(), index.parts())))
                .forEach(index -> indexes.remove(index.name()));
        for (int i = 0; i < added.size(); i++) {
            KeyClause key = added.get(i).key();
            boolean skipped = added.get(i).ifNotExists() && isPresent(key);
            if (!skipped && !(key.kind() == KeyClause.Kind.FOREIGN && isServed(i, added, existing))) {
                add(key);
            }
        }
        return indexes.values().stream()
                .sorted(Comparator.comparing(Index::name))
                .toList();
    }

    /** Whether the indexes are surely those of the server. */
    boolean isCertain() {
        return certain;
    }

    private void dropImplicitIndexesServedBy(KeyClause key) {
        if (key.parts().stream().anyMatch(part -> find(part.column()) == null)) {
            return;
        }
        List<Index.Part> parts = writtenParts(key);
        for (Index index : List.copyOf(indexes.values())) {
            if (index.origin() != Index.Origin.DECLARED && startsWith(parts, index.parts())) {
                if (index.origin() == Index.Origin.IMPLICIT) {
                    indexes.remove(index.name());
                } else {
                    certain = false;
                }
            }
        }
    }

    private void requireCertain(Clause.DropKey drop, @Nullable Index dropped) {
        Index key = old.key();
        boolean mayBeTheKey = key != null
                && key.name()
                        .toLowerCase(Locale.ROOT)
                        .matches(Pattern.quote(drop.name().toLowerCase(Locale.ROOT)) + "_\\d+")
                && (dropped == null || (!dropped.unique() && startsWith(key.parts(), dropped.parts())));
        if (mayBeTheKey) {
            throw new UnknownDefinitionException();
        }
    }

    private void carryOver(Index index, String name) {
        List<Index.Part> parts = new ArrayList<>();
        for (Index.Part part : index.parts()) {
            // A column that is dropped and added again in one statement stays in its indexes.
            slots.stream()
                    .filter(slot -> part.column()
                            .equalsIgnoreCase(Objects.requireNonNullElse(
                                    slot.origin(), slot.column().name())))
                    .findFirst()
                    .ifPresent(slot -> parts.add(part(slot.column(), prefixFor(part, slot), part.descending())));
        }
        if (!parts.isEmpty() || index.parts().isEmpty()) {
            // MariaDB forgets USING HASH, and hashes only what is still too long.
            boolean keepsKind = index.kind() != Index.Kind.HASH && index.kind() != Index.Kind.BTREE;
            Index.Kind kind = keepsKind || (isMemory() && old.engine().equals(engine))
                    ? index.kind()
                    : isMemory() ? Index.Kind.HASH : Index.Kind.BTREE;
            // An index that was declared USING BTREE stays one in a MEMORY table, and information_schema does not show
            // that.
            certain &= !isMemory() || old.engine().equals(engine);
            put(
                    new Index(name, index.unique(), false, parts, kind, index.origin(), carryOver(index.functional())),
                    false);
        }
    }

    private Index.@Nullable Functional carryOver(Index.@Nullable Functional functional) {
        if (functional == null) {
            return null;
        }
        List<Index.FunctionalPart> parts = new ArrayList<>();
        for (Index.FunctionalPart part : functional.parts()) {
            if (part.expression()) {
                parts.add(part);
            } else {
                slots.stream()
                        .filter(slot -> part.text().equalsIgnoreCase(slot.origin()))
                        .forEach(slot -> parts.add(functionalPart(slot.column(), part.prefix(), part.descending())));
            }
        }
        return new Index.Functional(functional.unique(), List.copyOf(parts));
    }

    private static Index.FunctionalPart functionalPart(Column column, int prefix, boolean descending) {
        return new Index.FunctionalPart(
                column.name(), false, part(column, prefix, descending).prefix(), descending);
    }

    private boolean isMemory() {
        return engine.equals("memory");
    }

    /** MySQL mistakes a part's stored size for a prefix when its column is replaced, or was an ENUM or a SET. */
    private int prefixFor(Index.Part part, TableEditor.Slot slot) {
        Column was = old.columns().get(old.indexOf(part.column()));
        boolean replaced = slot.origin() == null;
        if (!replaced && (was.members().isEmpty() || rules.dialect().mariaDb())) {
            return part.prefix();
        }
        int width = rules.collations().width(was.charset());
        long size = sizes.of(was, part.prefix());
        int longest = was.type() == ColumnType.SET
                ? String.join(",", was.members()).length()
                : was.members().stream().mapToInt(String::length).max().orElse(0);
        return size == KeySizes.UNBOUNDED || (!replaced && size == (long) longest * width) ? 0 : (int) (size / width);
    }

    private boolean isPresent(KeyClause key) {
        String name = key.kind() == KeyClause.Kind.PRIMARY
                ? Index.PRIMARY
                : Objects.requireNonNullElse(key.name(), key.parts().get(0).column());
        if (key.kind() == KeyClause.Kind.FOREIGN
                && old.foreignKeys().stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
            return true;
        }
        return indexes.containsKey(name) || key.parts().stream().anyMatch(part -> find(part.column()) == null);
    }

    /**
     * Whether another index starts with a foreign key's columns, so that it needs none of its own. Of two equal foreign
     * keys, the later one gets the index.
     */
    private boolean isServed(int place, List<Clause.AddKey> added, List<Index> existing) {
        List<Index.Part> needed = parts(added.get(place).key());
        for (int i = 0; i < added.size(); i++) {
            KeyClause other = added.get(i).key();
            boolean rival = other.kind() != KeyClause.Kind.FOREIGN
                    || i > place
                    || other.parts().size() > needed.size();
            if (rival && startsWith(writtenParts(other), needed)) {
                return true;
            }
        }
        return existing.stream()
                .anyMatch(index -> index.kind() != Index.Kind.FULLTEXT && startsWith(index.parts(), needed));
    }

    /** A new key with a prefix does not serve a foreign key, even if that prefix covers the whole value. */
    private List<Index.Part> writtenParts(KeyClause key) {
        return key.kind() == KeyClause.Kind.FULLTEXT
                ? List.of()
                : key.parts().stream()
                        .map(part -> new Index.Part(column(part.column()).name(), part.prefix(), false))
                        .toList();
    }

    private static boolean startsWith(List<Index.Part> parts, List<Index.Part> start) {
        return parts.size() >= start.size()
                && IntStream.range(0, start.size())
                        .allMatch(i -> parts.get(i).prefix() == 0
                                && parts.get(i).column().equals(start.get(i).column()));
    }

    private void add(KeyClause key) {
        List<Index.Part> parts = parts(key);
        String name = key.kind() == KeyClause.Kind.PRIMARY ? Index.PRIMARY : key.name();
        if (name == null) {
            String base = parts.isEmpty() ? "functional_index" : parts.get(0).column();
            name = base;
            for (int n = 2; indexes.containsKey(name) || name.equalsIgnoreCase(Index.PRIMARY); n++) {
                name = base + '_' + n;
            }
        }
        boolean unique = key.kind() == KeyClause.Kind.PRIMARY || key.kind() == KeyClause.Kind.UNIQUE;
        Index.Functional functional = !parts.isEmpty()
                ? null
                : new Index.Functional(
                        unique,
                        key.allParts().stream()
                                .map(part -> part.expression()
                                        ? new Index.FunctionalPart(part.column(), true, 0, part.descending())
                                        : functionalPart(column(part.column()), part.prefix(), part.descending()))
                                .toList());
        Index.Origin origin = key.kind() == KeyClause.Kind.FOREIGN ? Index.Origin.IMPLICIT : Index.Origin.DECLARED;
        put(
                new Index(name, unique && !parts.isEmpty(), false, parts, kind(key, parts), origin, functional),
                key.algorithm().equals("HASH"));
    }

    private Index.Kind kind(KeyClause key, List<Index.Part> parts) {
        boolean spatialUnasked = key.kind() == KeyClause.Kind.PLAIN
                && rules.definitions().hasSpatialReferenceSystems()
                && parts.size() == 1
                && parts.get(0).prefix() == 0
                && column(parts.get(0).column()).type() == ColumnType.GEOMETRY;
        if (key.kind() == KeyClause.Kind.SPATIAL || spatialUnasked) {
            return Index.Kind.SPATIAL;
        } else if (key.kind() == KeyClause.Kind.FULLTEXT) {
            return Index.Kind.FULLTEXT;
        }
        return isMemory() && !key.algorithm().equals("BTREE") ? Index.Kind.HASH : Index.Kind.BTREE;
    }

    /** Stores an index as the server does, which hashes a unique one that is too long and shortens any other. */
    private void put(Index index, boolean hashWanted) {
        String name = index.name();
        boolean unique = index.unique();
        List<Index.Part> parts = index.parts();
        long size = parts.stream()
                .mapToLong(part -> sizes.of(column(part.column()), part.prefix()))
                .sum();
        boolean hashed = unique
                && !name.equals(Index.PRIMARY)
                && rules.dialect().hashesLongKeys(engine)
                && (hashWanted || size > sizes.limit());
        Index.Kind kind = hashed ? Index.Kind.HASH : index.kind();
        List<Index.Part> stored = parts.stream()
                .map(part -> new Index.Part(
                        part.column(), storedPrefix(part, kind, unique), part.descending() && kind == Index.Kind.BTREE))
                .toList();
        indexes.put(name, new Index(name, unique, hashed, stored, kind, index.origin(), index.functional()));
    }

    private int storedPrefix(Index.Part part, Index.Kind kind, boolean unique) {
        Column column = column(part.column());
        if (kind == Index.Kind.FULLTEXT || kind == Index.Kind.SPATIAL) {
            return 0;
        }
        if (part.prefix() == 0 && column.isPoint()) {
            return POINT_BYTES;
        }
        return unique || sizes.of(column, part.prefix()) <= sizes.limit()
                ? part.prefix()
                : (int) (sizes.limit() / rules.collations().width(column.charset()));
    }

    private List<Index.Part> parts(KeyClause key) {
        boolean descends = rules.dialect().hasDescendingIndexes();
        return key.parts().stream()
                .map(part -> part(column(part.column()), part.prefix(), part.descending() && descends))
                .toList();
    }

    /** An index part. A prefix that covers the whole value is stored as no prefix. */
    private static Index.Part part(Column column, int prefix, boolean descending) {
        boolean partial = switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> prefix < column.length();
            case TEXT, BLOB, GEOMETRY -> true;
            default -> false;
        };
        return new Index.Part(column.name(), partial ? prefix : 0, descending);
    }

    private Column column(String name) {
        Column column = find(name);
        if (column == null) {
            throw TableEditor.missing(name);
        }
        return column;
    }

    private @Nullable Column find(String name) {
        return slots.stream()
                .map(TableEditor.Slot::column)
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }
}
