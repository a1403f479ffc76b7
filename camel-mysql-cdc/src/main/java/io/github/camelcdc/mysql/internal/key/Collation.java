package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares text as the server does in one collation. Thread-safe.
 *
 * <p>The binary collations of a few character sets sort by plain bytes, which needs no help from the server. All other
 * collations sort by weights, which are fetched from the server when a character is first seen. So any call may query
 * the source, but few calls do.
 */
public final class Collation {
    private static final byte[] SPACE = {' '};

    /**
     * The cached sort weights, shared by all tables of a source. The values must not refer to their source, or the weak
     * map could never drop an entry.
     */
    private static final Map<Source, Map<Variant, WeightOrder>> ORDERS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Source source;
    private final CollationName name;
    private final TextEncoding encoding;
    private final boolean pads;
    private final boolean byBytes;
    private volatile @Nullable WeightOrder weightOrder;

    private record Variant(CollationName name, TextEncoding encoding) {}

    private Collation(Source source, CollationName name, TextEncoding encoding) {
        this.source = source;
        this.name = name;
        this.encoding = encoding;
        this.pads = name.pads();
        this.byBytes = name.sortsByBytes() && name.isUnicode() == takesUnicode();
    }

    /**
     * Returns a collation that compares ordinary Java strings. A character that the collation's character set lacks is
     * compared as a question mark, because the server converts it to one.
     *
     * @param name the full name, as {@code Column.collation()} has it
     */
    public static Collation named(Source source, String name) {
        return new Collation(source, new CollationName(name), new TextEncoding.Unicode());
    }

    /**
     * Returns a collation that compares the text form of key values. For a character set that is not Unicode, that form
     * has one char for each stored byte.
     */
    static Collation ofKeys(Source source, String name) {
        CollationName collation = new CollationName(name);
        return collation.isUnicode()
                ? named(source, name)
                : new Collation(source, collation, new TextEncoding.StoredBytes(collation.charset()));
    }

    /**
     * Whether we can reproduce the server's order. We cannot in a few collations, where the server's sort weights
     * disagree with its own comparisons.
     */
    public boolean isOrdered() {
        return byBytes || weightOrder().isReliable();
    }

    /**
     * Returns a key that compares with other keys of this collation as the server compares the texts. Throws unless
     * {@link #isOrdered} is true.
     */
    public Key sortKey(String text) {
        if (!isOrdered()) {
            throw new CaptureException("Text in the collation " + name.name() + " cannot be compared, because its sort"
                    + " weights on this server disagree with its comparisons. Give the column another collation");
        }
        SortBytes builder = new SortBytes();
        order(List.of(text), 0, List.of(builder));
        return new Key(List.of(text), builder.toArray());
    }

    /**
     * Lists every text of printable ASCII characters that is equal to this one, and perhaps a few that are not. They
     * are in lower case, without trailing spaces. Null if they cannot be listed.
     */
    public @Nullable Set<String> plainSpellings(String text) {
        return byBytes
                ? Set.of(text.toLowerCase(Locale.ROOT).stripTrailing())
                : weightOrder().plainSpellings(source, name, text);
    }

    /** Whether comparisons ignore trailing spaces (PAD SPACE). */
    public boolean pads() {
        return pads;
    }

    CollationName name() {
        return name;
    }

    /** Whether this collation takes strings that are the text itself, as opposed to one char for each stored byte. */
    boolean takesUnicode() {
        return encoding instanceof TextEncoding.Unicode;
    }

    /** Whether each code point of a string is known to be one character of the column. */
    boolean hasWholeCharacters() {
        return takesUnicode() || byBytes;
    }

    /** Returns an SQL expression for a string's value in this collation. */
    Fragment value(String text) {
        return name.collate(encoding.value(text));
    }

    /**
     * Appends the sort bytes of each text to the builder with the same index. Only the first {@code prefix} characters
     * count, or all of them if {@code prefix} is 0.
     */
    void order(List<String> texts, int prefix, List<SortBytes> builders) {
        if (!byBytes) {
            weightOrder().order(source, texts, prefix, builders);
            return;
        }
        // In these collations the caller can count characters, so it has already cut the texts to the prefix.
        for (int i = 0; i < texts.size(); i++) {
            byte[] bytes = texts.get(i).getBytes(takesUnicode() ? UTF_8 : ISO_8859_1);
            if (pads) {
                builders.get(i).padded(bytes, SPACE);
            } else {
                builders.get(i).unpadded(bytes);
            }
        }
    }

    WeightOrder weightOrder() {
        WeightOrder known = weightOrder;
        if (known == null) {
            known = ORDERS.computeIfAbsent(source, first -> new ConcurrentHashMap<>())
                    .computeIfAbsent(
                            new Variant(name, encoding),
                            first -> source.query(connection -> new WeightOrder(
                                    connection, name, encoding, source.server().dialect())));
            weightOrder = known;
        }
        return known;
    }
}
