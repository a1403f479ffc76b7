package io.github.camelcdc.mysql.internal.schema.tracker;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnDefaults;
import io.github.camelcdc.mysql.internal.schema.ColumnDetails;
import io.github.camelcdc.mysql.internal.schema.ColumnExtras;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.schema.Index;
import io.github.camelcdc.mysql.internal.schema.Partitioning;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.schema.UnknownDefinitionException;
import io.github.camelcdc.mysql.internal.schema.ddl.CharsetClause;
import io.github.camelcdc.mysql.internal.schema.ddl.Clause;
import io.github.camelcdc.mysql.internal.schema.ddl.DdlException;
import io.github.camelcdc.mysql.internal.schema.ddl.PartitionBound;
import io.github.camelcdc.mysql.internal.schema.ddl.SqlText;
import io.github.camelcdc.mysql.model.TableDefinition.DefaultValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the clauses of one statement to a definition. Creating a table is editing one without columns.
 *
 * <p>The server does not run clauses one after the other. DROP, CHANGE and RENAME all name columns of the old table;
 * then columns are added and moved in the order written, with AFTER naming columns of the new table. Every new column
 * takes the table's final collation.
 */
final class TableEditor {
    private static final String GENERATED_KEY = "my_row_id";

    /** @param origin its name in the old table, or null if it is new */
    record Slot(@Nullable String origin, Column column) {}

    private final ServerRules server;
    private final ColumnRules rules;
    private final TableDefinition old;
    private final List<Clause> clauses;
    private final List<Slot> slots = new ArrayList<>();
    private final String collation;
    private final String conversion;

    /** @param old with an empty collation if it is being created */
    TableEditor(
            ServerRules server,
            ColumnRules rules,
            TableDefinition old,
            List<Clause> clauses,
            Supplier<String> databaseCollation) {
        this.server = server;
        this.rules = rules;
        this.old = old;
        this.clauses = clauses;
        Supplier<String> current = old.collation().isEmpty() ? databaseCollation : old::collation;
        this.conversion = Clause.only(Clause.ConvertCharset.class, clauses).stream()
                .map(convert -> rules.collations().resolve(convert.charset(), current, databaseCollation))
                .reduce("", (first, second) -> second);
        this.collation = rules.collations()
                .resolve(charsetOption(), conversion.isEmpty() ? current : () -> conversion, databaseCollation);
    }

    Alteration edit(ForeignKeyEditor foreignKeys) {
        if (clauses.contains(new Clause.Ambiguous())) {
            throw new UnknownDefinitionException();
        }
        if (clauses.isEmpty() && !old.columns().isEmpty()) {
            return Alteration.byName(old, old);
        }
        old.columns().forEach(this::carryOver);
        for (Clause clause : clauses) {
            if (clause instanceof Clause.AddColumn add) {
                add(add);
            } else if (clause instanceof Clause.ChangeColumn change) {
                move(change);
            } else if (clause instanceof Clause.DropColumn drop && !drop.ifExists() && old.indexOf(drop.name()) < 0) {
                throw missing(drop.name());
            }
        }
        if (slots.stream()
                        .map(slot -> slot.column().name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < slots.size()) {
            throw new DdlException("it adds a column that the tracked definition already has");
        }
        keepGeneratedKeyInFront();
        String engine = old.engine();
        for (Clause.Engine clause : Clause.only(Clause.Engine.class, clauses)) {
            engine = server.engine(clause.name(), old.engine());
        }
        IndexEditor indexEditor = new IndexEditor(rules, old, slots, engine);
        List<Index> indexes = indexEditor.edit(clauses);
        indexes.stream()
                .filter(index -> index.name().equals(Index.PRIMARY))
                .forEach(index -> index.parts().forEach(part -> forbidNull(part.column())));
        Clause.only(Clause.AddPeriod.class, clauses)
                .forEach(period -> period.columns().forEach(this::forbidNull));

        Clause.only(Clause.SetDefault.class, clauses).forEach(this::setDefault);
        List<Column> columns = finishedColumns();
        boolean certain =
                old.certain() && indexEditor.isCertain() && columns.stream().noneMatch(this::hasNewDoubtfulDefault);
        TableDefinition table = foreignKeys.edit(
                old,
                new TableDefinition(old.id(), columns, indexes, collation, engine, partitioning(), List.of(), certain),
                this::newName,
                clauses);
        List<@Nullable String> origins = new ArrayList<>();
        slots.forEach(slot -> origins.add(slot.origin()));
        return new Alteration(old, table, origins);
    }

    private void setDefault(Clause.SetDefault clause) {
        int place = find(newName(clause.column()));
        if (place >= 0) {
            Slot slot = slots.get(place);
            slots.set(place, new Slot(slot.origin(), rules.alterDefault(slot.column(), clause.value())));
        }
    }

    /** The columns with the defaults that the server adds, and with the new names of columns in their old expressions. */
    private List<Column> finishedColumns() {
        List<Column> columns = new ArrayList<>();
        boolean firstTimestamp = true;
        boolean renames = slots.stream()
                .anyMatch(slot -> slot.origin() != null
                        && !slot.origin().equals(slot.column().name()));
        for (Slot slot : slots) {
            boolean redefined = slot.origin() == null
                    || Clause.only(Clause.ChangeColumn.class, clauses).stream()
                            .anyMatch(change -> change.oldName().equalsIgnoreCase(slot.origin()));
            Column column = renames && !redefined ? withNewNamesInExpressions(slot.column()) : slot.column();
            boolean keepsOldDefault = !redefined
                    && !clauses.isEmpty()
                    && Clause.only(Clause.SetDefault.class, clauses).stream()
                            .noneMatch(clause -> newName(clause.column())
                                    .equalsIgnoreCase(slot.column().name()));
            columns.add(rules.withImplicitDefault(
                    keepsOldDefault ? ColumnDefaults.afterAlter(column) : column, firstTimestamp, redefined));
            firstTimestamp &= column.type() != ColumnType.TIMESTAMP;
        }
        return List.copyOf(columns);
    }

    private Column withNewNamesInExpressions(Column column) {
        ColumnExtras extras = column.extras();
        DefaultValue value = extras.defaultValue();
        if (value != null && value.kind() == DefaultValue.Kind.EXPRESSION) {
            value = new DefaultValue(value.kind(), SqlText.renameColumns(value.text(), this::newName, rules.dialect()));
        }
        String generation = extras.generationSql();
        return column.withExtras(extras.withAutomaticValues(
                value,
                extras.onUpdate(),
                generation == null ? null : SqlText.renameColumns(generation, this::newName, rules.dialect())));
    }

    private boolean hasNewDoubtfulDefault(Column column) {
        DefaultValue value = column.extras().defaultValue();
        return value != null
                && rules.isDoubtful(column, value)
                && old.columns().stream()
                        .noneMatch(was -> was.type() == column.type()
                                && value.equals(was.extras().defaultValue()));
    }

    /** The new name of a column of the old table. Any other name stays as it is. */
    private String newName(String oldName) {
        return slots.stream()
                .filter(slot -> oldName.equalsIgnoreCase(slot.origin())
                        && !slot.column().name().equals(slot.origin()))
                .map(slot -> slot.column().name())
                .findFirst()
                .orElse(oldName);
    }

    /** MySQL keeps a generated invisible primary key in front of a column that is added or moved FIRST. */
    private void keepGeneratedKeyInFront() {
        int place = find(GENERATED_KEY);
        int oldPlace = old.indexOf(GENERATED_KEY);
        if (!rules.dialect().mayHideGeneratedKeys()
                || place <= 0
                || !old.engine().equals("innodb")
                || !GENERATED_KEY.equalsIgnoreCase(slots.get(place).origin())
                || !Arrays.equals(old.keyColumns(), new int[] {oldPlace})
                || old.columns().get(oldPlace).type() != ColumnType.BIGINT) {
            return;
        }
        ColumnDetails details = old.columns().get(oldPlace).details();
        boolean redefined = Clause.only(Clause.ChangeColumn.class, clauses).stream()
                .anyMatch(change -> change.oldName().equalsIgnoreCase(GENERATED_KEY));
        if (details == null || (details.invisible() && redefined)) {
            throw new UnknownDefinitionException();
        }
        if (details.invisible() && details.autoIncrement()) {
            slots.add(0, slots.remove(place));
        }
    }

    private @Nullable Partitioning partitioning() {
        Partitioning partitioning = old.partitioning();
        if (partitioning != null && !partitioning.expression().isEmpty()) {
            partitioning = partitioning.withExpression(
                    SqlText.renameColumns(partitioning.expression(), this::newName, rules.dialect()));
        }
        for (Clause clause : clauses) {
            if (clause instanceof Clause.PartitionBy by) {
                partitioning = Partitioning.of(by.method(), by.expression(), inUtc(by.partitions()));
            } else if (partitioning != null && clause instanceof Clause.ChangePartitions change) {
                partitioning = partitioning.after(change.removed(), inUtc(change.added()));
            } else if (partitioning != null && clause instanceof Clause.DropPartitions drop) {
                partitioning = partitioning.after(drop.names(), List.of());
            }
        }
        return partitioning;
    }

    private List<PartitionBound> inUtc(List<PartitionBound> bounds) {
        return bounds.stream().map(bound -> bound.inUtc(rules.timeZone())).toList();
    }

    private CharsetClause charsetOption() {
        boolean lastWins = rules.dialect().lastCharsetOptionWins();
        CharsetClause charset = CharsetClause.NONE;
        for (Clause clause : clauses) {
            if (clause instanceof Clause.DefaultCharset option) {
                boolean cancels = lastWins && option.charset().charset() != null;
                charset = cancels ? option.charset() : charset.and(option.charset());
            } else if (lastWins && clause instanceof Clause.ConvertCharset) {
                charset = CharsetClause.NONE;
            }
        }
        return charset;
    }

    private void carryOver(Column column) {
        String name = column.name();
        if (Clause.only(Clause.DropColumn.class, clauses).stream()
                .anyMatch(drop -> name.equalsIgnoreCase(drop.name()))) {
            return;
        }
        List<Clause.ChangeColumn> changes = Clause.only(Clause.ChangeColumn.class, clauses).stream()
                .filter(change -> name.equalsIgnoreCase(change.oldName()))
                .toList();
        if (changes.size() > 1) {
            // MariaDB sometimes takes this, and applies the second clause to another column.
            throw new UnknownDefinitionException();
        }
        if (!changes.isEmpty()) {
            slots.add(new Slot(name, rules.define(changes.get(0).column(), collation, conversion)));
            return;
        }
        Column kept = conversion.isEmpty() ? column : rules.convert(column, conversion);
        for (Clause.RenameColumn rename : Clause.only(Clause.RenameColumn.class, clauses)) {
            if (name.equalsIgnoreCase(rename.oldName())) {
                kept = kept.withName(rename.newName());
            }
        }
        for (Clause.SetVisibility visibility : Clause.only(Clause.SetVisibility.class, clauses)) {
            if (name.equalsIgnoreCase(visibility.column()) && kept.details() != null) {
                kept = kept.withDetails(kept.details().withInvisible(!visibility.visible()));
            }
        }
        slots.add(new Slot(name, kept));
    }

    private void add(Clause.AddColumn add) {
        String name = add.column().name();
        if (!add.ifNotExists() || (old.indexOf(name) < 0 && find(name) < 0)) {
            place(new Slot(null, rules.define(add.column(), collation, conversion)), add.after());
        }
    }

    private void move(Clause.ChangeColumn change) {
        for (int i = 0; i < slots.size(); i++) {
            if (change.oldName().equalsIgnoreCase(slots.get(i).origin())) {
                if (change.after() != null) {
                    place(slots.remove(i), change.after());
                }
                return;
            }
        }
        if (!change.ifExists()) {
            // MariaDB lets a clause redefine a column that an earlier one added.
            slots.remove(placeOf(change.column().name()));
            place(new Slot(null, rules.define(change.column(), collation, conversion)), change.after());
        }
    }

    private void place(Slot slot, @Nullable String after) {
        slots.add(after == null ? slots.size() : after.isEmpty() ? 0 : placeOf(after) + 1, slot);
    }

    private void forbidNull(String name) {
        int place = placeOf(name);
        Slot slot = slots.get(place);
        slots.set(place, new Slot(slot.origin(), slot.column().notNull()));
    }

    private int placeOf(String name) {
        int place = find(name);
        if (place < 0) {
            throw missing(name);
        }
        return place;
    }

    private int find(String name) {
        return IntStream.range(0, slots.size())
                .filter(i -> slots.get(i).column().name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    static DdlException missing(String column) {
        return new DdlException("the tracked definition has no column " + column);
    }
}
