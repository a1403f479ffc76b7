package io.github.camelcdc.mysql.internal.schema;

import static io.github.camelcdc.mysql.internal.schema.StoredText.withoutTrailingSpaces;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a foreign key, and the parent's column that it refers to.
 *
 * <p>InnoDB matches and copies the stored bytes, so the two columns may show one value differently: an ENUM stores its
 * member's number whatever the label, and a CHAR stores padding that a VARCHAR shows. This translates a parent's value
 * into the child's. The server also accepts pairs for which there is no translation here, such as ENUM and TINYINT.
 */
public record ColumnReference(Column parent, Column child) {
    private static final Set<ColumnType> TEXTS = EnumSet.of(ColumnType.CHAR, ColumnType.VARCHAR);
    private static final Set<ColumnType> BYTES = EnumSet.of(ColumnType.BINARY, ColumnType.VARBINARY);
    private static final Set<String> SINGLE_BYTE = Set.of("ascii", "latin1", "latin2", "cp1250", "cp1251");
    private static final Set<String> UNICODE = Set.of("utf8mb3", "utf8mb4");

    /** In the key's order. It is empty if the parent lacks a column, as it may if foreign_key_checks was off. */
    public static List<ColumnReference> of(TableDefinition parent, TableDefinition child, ForeignKey key) {
        List<ColumnReference> references = new ArrayList<>();
        for (int i = 0; i < key.parentColumns().size(); i++) {
            int slot = parent.indexOf(key.parentColumns().get(i));
            if (slot < 0) {
                return List.of();
            }
            references.add(new ColumnReference(
                    parent.columns().get(slot),
                    child.columns().get(child.indexOf(key.columns().get(i)))));
        }
        return references;
    }

    /** Whether both columns represent every value in the same way, so that no translation is needed. */
    public boolean isPlain() {
        if (parent.type() != child.type()) {
            // A BINARY shows its padding, and the server refuses to cascade a shorter value into it.
            return BYTES.contains(parent.type()) && BYTES.contains(child.type());
        }
        return switch (parent.type()) {
            case ENUM, SET -> Collections.indexOfSubList(child.members(), parent.members()) == 0;
            case CHAR, VARCHAR -> Objects.equals(parent.collation(), child.collation());
            case DECIMAL -> parent.scale() == child.scale() && integerBytes(parent) == integerBytes(child);
            case BIT -> parent.length() == child.length();
            default -> parent.scale() == child.scale() && parent.unsigned() == child.unsigned();
        };
    }

    /** Whether the parent's value, compared in the columns' collation, finds the child's rows as it is. */
    public boolean findsUntranslated() {
        return isPlain() || (differsInPadding() && child.ignoresTrailingSpaces());
    }

    /** Whether {@link #toFind} knows every value. */
    public boolean findsEveryValue() {
        return findsUntranslated() || mapsEveryMember() || (padsChild() && hasKnownPadding());
    }

    /** Whether {@link #toWrite} knows every value. */
    public boolean writesEveryValue() {
        return isPlain() || mapsEveryMember() || (differsInPadding() && (!padsChild() || writesKnownPadding()));
    }

    /** The value of the child's rows that refer to a parent's value, or null if that is not known. */
    public @Nullable Object toFind(Object value) {
        if (!differsInPadding()) {
            return toWrite(value);
        }
        String text = (String) value;
        if (child.ignoresTrailingSpaces()) {
            return padsChild() ? text : withoutTrailingSpaces(text);
        }
        if (!hasKnownPadding()) {
            return null;
        }
        // Under NO PAD the stored padding counts, and a shorter VARCHAR may leave the rows of a CHAR as they are.
        return padsChild()
                ? padded(text, parent)
                : text.equals(padded(withoutTrailingSpaces(text), child)) ? withoutTrailingSpaces(text) : null;
    }

    /** What the child's rows get when their parent gets a value, or null if that is not known. */
    public @Nullable Object toWrite(Object value) {
        if (isPlain()) {
            return value;
        } else if (hasMembers()) {
            return parent.type() == ColumnType.ENUM ? label((String) value) : labels((String) value);
        } else if (padsChild()) {
            return writesKnownPadding() ? padded((String) value, parent) : null;
        }
        return differsInPadding() ? withoutTrailingSpaces((String) value) : null;
    }

    private boolean hasMembers() {
        return parent.type() == child.type() && !parent.members().isEmpty();
    }

    private boolean mapsEveryMember() {
        return hasMembers() && parent.members().stream().allMatch(member -> label(member) != null);
    }

    /**
     * The child's label for a parent's, or null if it is ambiguous: information_schema prints some characters as a
     * question mark, and an invalid value has an empty label too.
     */
    private @Nullable String label(String ofParent) {
        int place = parent.members().indexOf(ofParent);
        if (ofParent.isEmpty()) {
            return place < 0 && !child.members().contains("") ? "" : null;
        }
        if (place < 0
                || place >= child.members().size()
                || place != parent.members().lastIndexOf(ofParent)) {
            return null;
        }
        String label = child.members().get(place);
        return label.isEmpty()
                        || label.contains("?")
                        || ofParent.contains("?")
                        || Collections.frequency(child.members(), label) > 1
                ? null
                : label;
    }

    private @Nullable String labels(String ofParent) {
        List<@Nullable String> labels = new ArrayList<>();
        for (String member : ofParent.split(",", -1)) {
            labels.add(label(member));
        }
        return labels.contains(null) ? null : String.join(",", labels);
    }

    private boolean differsInPadding() {
        return parent.type() != child.type()
                && TEXTS.contains(parent.type())
                && TEXTS.contains(child.type())
                && Objects.equals(parent.collation(), child.collation());
    }

    private boolean padsChild() {
        return differsInPadding() && parent.type() == ColumnType.CHAR;
    }

    private boolean hasKnownPadding() {
        return isSingleByte() || UNICODE.contains(requireNonNull(parent.charset()));
    }

    /**
     * ROW_FORMAT=REDUNDANT pads UTF-8 to its greatest length, and the row format is not tracked. That cannot matter
     * where the child is no longer than the parent, because the server refuses a value that does not fit.
     */
    private boolean writesKnownPadding() {
        return isSingleByte() || (hasKnownPadding() && child.length() <= parent.length());
    }

    private boolean isSingleByte() {
        return SINGLE_BYTE.contains(requireNonNull(parent.charset()));
    }

    /** InnoDB pads a CHAR(n) to n bytes, and not to n characters. */
    private String padded(String text, Column fixed) {
        int bytes = isSingleByte() ? text.length() : text.getBytes(UTF_8).length;
        return text + " ".repeat(Math.max(0, fixed.length() - bytes));
    }

    private static int integerBytes(Column decimal) {
        return Column.bytesOfDigits(decimal.length() - decimal.scale());
    }
}
