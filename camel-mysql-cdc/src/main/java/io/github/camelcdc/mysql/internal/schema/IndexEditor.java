package io.github.camelcdc.mysql.internal.schema;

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
 * Works out a table's indexes once its new columns are known.
 *
 * <p>The server silently drops the index that it made for a foreign key when another one can serve, and the catalogue
 * does not say which indexes those are. So a plain index may linger here, and shift the names that later ones get.
 * Where that could leave the wrong key in place, the definition is given up as unknown.
 */
final class IndexEditor {
    private static final long UNBOUNDED = Integer.MAX_VALUE;

    private final ColumnRules rules;
    private final TableDefinition old;
    private final List<TableEditor.Slot> slots;
    private final String engine;
    private final Map<String, Index> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    IndexEditor(ColumnRules rules, TableDefinition old, List<TableEditor.Slot> slots, String engine) {
        this.rules = rules;
        this.old = old;
        this.slots = slots;
        this.engine = engine;
    }

    /** The indexes in the order of their names. */
    List<Index> edit(List<Clause> clauses) {
        Map<String, Index> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        old.indexes().forEach(index -> kept.put(index.name(), index));
        Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Clause clause : clauses) {
            if (clause instanceof Clause.DropKey drop) {
                requireCertain(drop, kept.remove(drop.name()));
            } else if (clause instanceof Clause.DropConstraint drop) {
                kept.computeIfPresent(drop.name(), (name, index) -> index.unique() ? null : index);
            } else if (clause instanceof Clause.RenameKey rename) {
                newNames.put(rename.oldName(), rename.newName());
            }
        }
        kept.values().forEach(index -> carryOver(index, newNames.getOrDefault(index.name(), index.name())));

        List<Clause.AddKey> added = TableEditor.only(Clause.AddKey.class, clauses);
        for (int i = 0; i < added.size(); i++) {
            KeyClause key = added.get(i).key();
            boolean skipped = added.get(i).ifNotExists() && isPresent(key);
            if (!skipped && !(key.kind() == KeyClause.Kind.FOREIGN && isServed(i, added))) {
                add(key);
            }
        }
        return indexes.values().stream()
                .sorted(Comparator.comparing(Index::name))
                .toList();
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
            put(name, index.unique(), false, parts);
        }
    }

    /** MySQL mistakes a part's stored size for a prefix when its column is replaced, or was an ENUM or a SET. */
    private int prefixFor(Index.Part part, TableEditor.Slot slot) {
        Column was = old.columns().get(old.indexOf(part.column()));
        boolean replaced = slot.origin() == null;
        if (!replaced && (was.members().isEmpty() || rules.dialect().mariaDb())) {
            return part.prefix();
        }
        int width = rules.collations().width(was.charset());
        long size = bytes(was, part.prefix());
        int longest = was.type() == ColumnType.SET
                ? String.join(",", was.members()).length()
                : was.members().stream().mapToInt(String::length).max().orElse(0);
        return size == UNBOUNDED || (!replaced && size == (long) longest * width) ? 0 : (int) (size / width);
    }

    private boolean isPresent(KeyClause key) {
        String name = key.kind() == KeyClause.Kind.PRIMARY
                ? Index.PRIMARY
                : Objects.requireNonNullElse(key.name(), key.parts().get(0).column());
        return indexes.containsKey(name) || key.parts().stream().anyMatch(part -> find(part.column()) == null);
    }

    /** Whether another index starts with a foreign key's columns. Of two equal foreign keys, the later gets it. */
    private boolean isServed(int place, List<Clause.AddKey> added) {
        List<Index.Part> needed = parts(added.get(place).key());
        for (int i = 0; i < added.size(); i++) {
            KeyClause other = added.get(i).key();
            boolean rival = other.kind() != KeyClause.Kind.FOREIGN
                    || i > place
                    || other.parts().size() > needed.size();
            if (rival && startsWith(parts(other), needed)) {
                return true;
            }
        }
        return indexes.values().stream().anyMatch(index -> startsWith(index.parts(), needed));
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
        put(name, unique && !parts.isEmpty(), key.hash(), parts);
    }

    private void put(String name, boolean unique, boolean hashWanted, List<Index.Part> parts) {
        long size = parts.stream()
                .mapToLong(part -> bytes(column(part.column()), part.prefix()))
                .sum();
        boolean hashed = unique
                && !name.equals(Index.PRIMARY)
                && rules.dialect().hashesLongKeys(engine)
                && (hashWanted || size > mostKeyBytes());
        List<Index.Part> stored = parts.stream()
                .map(part -> new Index.Part(part.column(), part.prefix(), part.descending() && !hashed))
                .toList();
        indexes.put(name, new Index(name, unique, hashed, stored));
    }

    private List<Index.Part> parts(KeyClause key) {
        boolean descends = rules.dialect().hasDescendingIndexes();
        return key.parts().stream()
                .map(part -> part(column(part.column()), part.prefix(), part.descending() && descends))
                .toList();
    }

    /** A prefix that covers the whole value is none. */
    private static Index.Part part(Column column, int prefix, boolean descending) {
        boolean partial = switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> prefix < column.length();
            case TEXT, BLOB -> true;
            default -> false;
        };
        return new Index.Part(column.name(), partial ? prefix : 0, descending);
    }

    private long mostKeyBytes() {
        return switch (engine) {
            case "myisam" -> 1000;
            case "aria" -> 2300;
            default -> 3072;
        };
    }

    /** The stored size of a key part. */
    private long bytes(Column column, int prefix) {
        long width = rules.collations().width(column.charset());
        int fraction = (column.scale() + 1) / 2;
        int members = column.members().size();
        return switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> width * (prefix > 0 ? prefix : column.length());
            case TEXT, BLOB, JSON, GEOMETRY, VECTOR -> prefix > 0 ? width * prefix : UNBOUNDED;
            case ENUM -> members < 256 ? 1 : 2;
            case SET -> members > 32 ? 8 : (members + 7) / 8;
            case TINYINT, YEAR -> 1;
            case SMALLINT -> 2;
            case MEDIUMINT, DATE -> 3;
            case INT, FLOAT, INET4 -> 4;
            case BIGINT, DOUBLE -> 8;
            case UUID, INET6 -> 16;
            case BIT -> (column.length() + 7) / 8;
            case DECIMAL -> digitBytes(column.length() - column.scale()) + digitBytes(column.scale());
            case TIME -> 3 + fraction;
            case TIMESTAMP -> 4 + fraction;
            case DATETIME -> 5 + fraction;
        };
    }

    private static int digitBytes(int digits) {
        return digits / 9 * 4 + (digits % 9 + 1) / 2;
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
