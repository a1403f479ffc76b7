package io.github.camelcdc.mysql.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorCodecTest {
    /** From 64 dimensions on, a value's length takes two bytes. */
    @ParameterizedTest
    @ValueSource(ints = {1, 63, 64, 1536})
    void vectorThatMariaDbLogsAsVarcharIsRead(int dimensions) {
        int length = dimensions * Float.BYTES;
        byte[] map = {1, WireType.VARCHAR, 2, (byte) length, (byte) (length >> 8), 0};
        ByteBuffer image =
                ByteBuffer.allocate(2 + length).order(ByteOrder.LITTLE_ENDIAN).putShort((short) length);
        image.position(length > 255 ? 2 : 1);
        float[] values = new float[dimensions];
        for (int i = 0; i < dimensions; i++) {
            values[i] = i - 0.5f;
            image.putFloat(values[i]);
        }
        ImageReader reader = new VectorCodec().reader(LoggedColumn.of(RowLayout.read(new Bytes(map)), 0));
        assertThat(reader.read(new Bytes(image.array()))).isEqualTo(values);
    }
}
