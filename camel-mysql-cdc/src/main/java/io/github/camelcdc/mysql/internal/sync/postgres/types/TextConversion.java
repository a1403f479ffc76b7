package io.github.camelcdc.mysql.internal.sync.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.camelcdc.mysql.internal.schema.Column;
import io.github.camelcdc.mysql.internal.sync.layout.TypeCapacity;
import io.github.camelcdc.mysql.internal.sync.product.ValueLimits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Text, or bytes that are text in UTF-8, into {@code text}, {@code varchar}, {@code char}, {@code citext} or an enum
 * type. The server itself refuses a label that an enum type lacks.
 */
record TextConversion(Column source, TypeName target) implements PostgresConversion {
    @Override
    public String type() {
        return target.toString();
    }

    @Override
    public @Nullable String misfit(Object value) {
        Object text = toTarget(value);
        if (value instanceof byte[] bytes
                && (!Arrays.equals(bytes, text.toString().getBytes(UTF_8))
                        || text.toString().contains("\0"))) {
            return "bytes that are not text in UTF-8";
        }
        return ValueLimits.ofText(
                text,
                Objects.requireNonNullElse(target.size(), Integer.MAX_VALUE),
                target.name().equals("char") || target.name().equals("bpchar"));
    }

    @Override
    public Object toTarget(Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value;
    }

    @Override
    public boolean merges() {
        String collation = source.collation();
        // In Turkish, I is not the capital of i.
        return !hasExactEquality()
                && (collation == null
                        || !collation.endsWith("_ci")
                        || collation.contains("_turkish_")
                        || collation.contains("_tr_"));
    }

    @Override
    public boolean hasExactEquality() {
        return !target.name().equals("citext");
    }

    @Override
    public Object placeholder() {
        return "";
    }

    @Override
    public Object read(String text) {
        return TypeCapacity.isText(source) ? text : text.getBytes(UTF_8);
    }
}
