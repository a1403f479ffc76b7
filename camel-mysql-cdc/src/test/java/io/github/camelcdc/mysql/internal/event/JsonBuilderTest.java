package io.github.camelcdc.mysql.internal.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonBuilderTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 196_608, 196_609, 393_216, 500_000})
    void bytesOfAnySizeAreOneBase64String(int size) {
        byte[] value = new byte[size];
        new Random(size).nextBytes(value);

        assertThat(new JsonBuilder(4).raw('[').base64(value).raw(']').toString())
                .isEqualTo("[\"" + Base64.getEncoder().encodeToString(value) + "\"]");
    }
}
