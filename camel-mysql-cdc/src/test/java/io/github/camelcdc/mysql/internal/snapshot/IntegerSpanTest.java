package io.github.camelcdc.mysql.internal.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class IntegerSpanTest {
    private static final BigInteger UNSIGNED_MAX = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);

    @Property(seed = "1")
    void anySignedSpanIsCutEvenly(
            @ForAll long one, @ForAll long other, @ForAll @IntRange(min = 1, max = 256) int parts) {
        check(BigInteger.valueOf(Math.min(one, other)), BigInteger.valueOf(Math.max(one, other)), parts);
    }

    @Property(seed = "2")
    void aShortSpanHasNoMorePartsThanKeys(
            @ForAll long min, @ForAll @IntRange(max = 300) int more, @ForAll @IntRange(min = 1, max = 256) int parts) {
        check(BigInteger.valueOf(min), BigInteger.valueOf(min).add(BigInteger.valueOf(more)), parts);
    }

    @Property(seed = "3")
    void theFullSpansDoNotOverflow(@ForAll @IntRange(min = 1, max = 256) int parts) {
        check(BigInteger.valueOf(Long.MIN_VALUE), BigInteger.valueOf(Long.MAX_VALUE), parts);
        check(BigInteger.ZERO, UNSIGNED_MAX, parts);
    }

    @Example
    void anEmptySpanHasNoBounds() {
        assertEquals(List.of(), new IntegerSpan(BigInteger.TEN, BigInteger.ONE).bounds(8));
    }

    private static void check(BigInteger min, BigInteger max, int parts) {
        IntegerSpan span = new IntegerSpan(min, max);
        List<BigInteger> ends = new ArrayList<>(span.bounds(parts));
        ends.add(0, min.subtract(BigInteger.ONE));
        ends.add(max);
        List<BigInteger> sizes = IntStream.range(1, ends.size())
                .mapToObj(i -> ends.get(i).subtract(ends.get(i - 1)))
                .sorted()
                .toList();
        assertEquals(span.size().min(BigInteger.valueOf(parts)).intValue(), sizes.size());
        assertTrue(sizes.get(0).signum() > 0);
        assertTrue(sizes.get(sizes.size() - 1).subtract(sizes.get(0)).compareTo(BigInteger.ONE) <= 0);
    }
}
