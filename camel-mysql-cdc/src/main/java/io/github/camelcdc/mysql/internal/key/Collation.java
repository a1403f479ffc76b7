package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.schema.ColumnType;
import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.table.Names;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The order of a text column. Binary collations of a few character sets sort by bytes that are known here. All others
 * sort by weights that the server gives, once those have been seen to agree with its comparisons. Thread-safe.
 */
final class Collation {
    private static final Pattern BY_BYTES = Pattern.compile("(utf8mb[34]|latin1|ascii)_(0900_|nopad_)?bin");
    private static final Map<Checked, Weights> CHECKED = new ConcurrentHashMap<>();

    private final TableId table;
    private final Column column;
    private final String charset;
    private final String name;
    private final Source source;
    private final boolean unicode;
    private final boolean byBytes;

    /** Weights depend on nothing but the server's version, so thousands of tables share one check. */
    private record Checked(Dialect dialect, String collation) {}

    Collation(TableId table, Column column, Source source) {
        this.table = table;
        this.column = column;
        this.charset = requireNonNull(column.charset());
        this.name = requireNonNull(column.collation());
        this.source = source;
        this.unicode = Charsets.isUnicode(charset);
        this.byBytes = BY_BYTES.matcher(name).matches();
    }

    String charset() {
        return Names.quote(charset);
    }

    boolean isUnicode() {
        return unicode;
    }

    /** Whether each code point of a key's text is known to be one character of the column. */
    boolean hasWholeCharacters() {
        return unicode || byBytes;
    }

    /** Whether trailing spaces make no difference. */
    boolean pads() {
        return !name.contains("_0900_") && !name.contains("_nopad_");
    }

    /** The value whose key text this is. */
    Fragment value(String text) {
        return collated(
                unicode ? unicode(text) : Fragment.of("UNHEX(?)", HexFormat.of().formatHex(text.getBytes(ISO_8859_1))));
    }

    /** Adds each text to the builder in the same place. {@code value} gives what the index holds for a text. */
    void order(List<String> texts, Function<String, Fragment> value, List<SortBytes> builders) {
        if (column.type() == ColumnType.CHAR
                && !pads()
                && source.server().dialect().indexesCharPadded()) {
            throw refusal("in which this server's index orders CHAR values otherwise than its comparisons do");
        }
        if (byBytes) {
            for (int i = 0; i < texts.size(); i++) {
                byte[] bytes = texts.get(i).getBytes(unicode ? UTF_8 : ISO_8859_1);
                if (pads()) {
                    builders.get(i).padded(bytes, new byte[] {' '});
                } else {
                    builders.get(i).unpadded(bytes);
                }
            }
        } else if (!texts.isEmpty()) {
            Map<String, byte[]> orders =
                    source.query(connection -> weights(connection).of(connection, texts, value));
            for (int i = 0; i < texts.size(); i++) {
                builders.get(i).fixed(requireNonNull(orders.get(texts.get(i))));
            }
        }
    }

    private Weights weights(Connection connection) throws SQLException {
        Checked key = new Checked(source.server().dialect(), name);
        Weights weights = CHECKED.get(key);
        if (weights == null) {
            Function<String, Fragment> converted = text -> collated(unicode(text));
            weights = Weights.read(connection, key.dialect().weightLevels(name), pads(), converted);
            if (!weights.agreeWithComparisons(connection, converted)) {
                throw refusal("whose sort weights on this server disagree with its comparisons");
            }
            CHECKED.put(key, weights);
        }
        return weights;
    }

    private CaptureException refusal(String reason) {
        return new UnorderedKeyException("The key column " + column.name() + " of " + table + " has the collation "
                + name
                + ", " + reason + ", so the table cannot be copied in parts unless the column gets another collation,"
                + " such as utf8mb4_unicode_ci");
    }

    /** A bare placeholder would take on the column's character set, and be refused if it did not fit. */
    private static Fragment unicode(String text) {
        return Fragment.of("CONVERT(? USING utf8mb4)", text);
    }

    private Fragment collated(Fragment value) {
        return value.between("CONVERT(", " USING " + charset() + ") COLLATE " + Names.quote(name));
    }
}
