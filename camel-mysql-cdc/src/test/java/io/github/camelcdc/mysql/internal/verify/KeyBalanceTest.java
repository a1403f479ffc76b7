package io.github.camelcdc.mysql.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyBalanceTest {
    @Test
    void everyExtraKeyStaysInDoubtAndFewOthersDo() {
        List<RowKey> shared =
                IntStream.range(0, 20_000).mapToObj(n -> key("k" + n)).toList();
        List<RowKey> extra = List.of(key("K1"), key("k2 "), key(new byte[] {1}), key("k", "3"));
        KeyBalance balance = new KeyBalance(shared.size(), 1 << 20);

        shared.forEach(balance::addOfTarget);
        extra.forEach(balance::addOfTarget);
        shared.forEach(balance::addOfSource);
        balance.addOfSource(key("only on the source"));
        balance.addOfSource(shared.get(0));

        assertThat(extra).noneMatch(balance::wasOnSource);
        assertThat(shared).filteredOn(key -> !balance.wasOnSource(key)).hasSizeLessThan(30);
    }

    private static RowKey key(Object... parts) {
        return new RowKey(parts);
    }
}
