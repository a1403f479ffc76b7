package io.github.camelcdc.mysql.internal.sync.postgres.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Text into {@code bytea}, as UTF-8. */
record BytesConversion() implements PostgresConversion {
    @Override
    public String type() {
        return "bytea";
    }

    @Override
    public @Nullable String misfit(Object value) {
        return null;
    }

    @Override
    public Object toTarget(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : value;
    }

    @Override
    public String select(String quotedName) {
        return "encode(" + quotedName + ", 'hex')";
    }

    @Override
    public Object placeholder() {
        return "";
    }

    @Override
    public Object read(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        String text = new String(bytes, UTF_8);
        return Arrays.equals(bytes, text.getBytes(UTF_8)) ? text : bytes;
    }
}
