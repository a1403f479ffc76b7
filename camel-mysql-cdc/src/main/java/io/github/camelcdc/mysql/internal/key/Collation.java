package io.github.camelcdc.mysql.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares text as the server does in one collation. Thread-safe.
 *
 * <p>Binary collations of a few character sets sort by bytes that are known here. All others sort by weights that are
 * learned from the server when characters are first met, so any call may query the source, but few do.
 */
public final class Collation {
    private static final byte[] SPACE = {' '};

    /** All tables of a source share what is learned. No value refers to its source, so both can be collected. */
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
     * The collation for ordinary strings. A character that its character set lacks counts as a question mark, as it does
     * when the server converts it.
     *
     * @param name the full name, as {@code Column.collation()} has it
     */
    public static Collation named(Source source, String name) {
        return new Collation(source, new CollationName(name), new TextEncoding.Unicode());
    }

    /** The collation for the text of keys, which outside Unicode has one char for each stored byte. */
    static Collation ofKeys(Source source, String name) {
        CollationName collation = new CollationName(name);
        return collation.isUnicode()
                ? named(source, name)
                : new Collation(source, collation, new TextEncoding.StoredBytes(collation.charset()));
    }

    /** Whether the server's order can be reproduced. In a few collations its weights disagree with its comparisons. */
    public boolean isOrdered() {
        return byBytes || weightOrder().isReliable();
    }

    /** A key that equals and compares with others of this collation as the texts do. It must be {@link #isOrdered}. */
    public Key sortKey(String text) {
        if (!isOrdered()) {
            throw new CaptureException("Text in the collation " + name.name() + " cannot be compared, because its sort"
                    + " weights on this server disagree with its comparisons. Give the column another collation");
        }
        SortBytes builder = new SortBytes();
        order(List.of(text), 0, List.of(builder));
        return new Key(List.of(text), builder.toArray());
    }

    /** Whether trailing spaces make no difference. */
    public boolean pads() {
        return pads;
    }

    CollationName name() {
        return name;
    }

    /** Whether a string is the text itself, and not its stored bytes. */
    boolean takesUnicode() {
        return encoding instanceof TextEncoding.Unicode;
    }

    /** Whether each code point of a string is known to be one character of the column. */
    boolean hasWholeCharacters() {
        return takesUnicode() || byBytes;
    }

    /** SQL for the value that the string stands for. */
    Fragment value(String text) {
        return name.collate(encoding.value(text));
    }

    /** Adds each text to the builder in the same place: its first {@code prefix} characters, or all if that is 0. */
    void order(List<String> texts, int prefix, List<SortBytes> builders) {
        if (!byBytes) {
            weightOrder().order(source, texts, prefix, builders);
            return;
        }
        // Such texts have whole characters, and so have been cut to the prefix already.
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
