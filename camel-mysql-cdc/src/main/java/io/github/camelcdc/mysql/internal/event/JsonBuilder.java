package io.github.camelcdc.mysql.internal.event;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * JSON text that is being written. Names and punctuation are given {@linkplain #raw ready-made}, so that only values are
 * encoded for each event. Not thread-safe.
 */
final class JsonBuilder {
    private final StringBuilder text;

    JsonBuilder(int capacity) {
        text = new StringBuilder(capacity);
    }

    /** A string as JSON, for text that is the same in many events. */
    static String quote(String value) {
        return new JsonBuilder(value.length() + 2).string(value).toString();
    }

    /** Appends text that is JSON already. */
    JsonBuilder raw(String json) {
        text.append(json);
        return this;
    }

    JsonBuilder raw(char json) {
        text.append(json);
        return this;
    }

    JsonBuilder nullValue() {
        return raw("null");
    }

    JsonBuilder string(@Nullable String value) {
        if (value == null) {
            return nullValue();
        }
        text.append('"');
        if (needsEscapes(value)) {
            JsonStringEncoder.getInstance().quoteAsString(value, text);
        } else {
            text.append(value);
        }
        return raw('"');
    }

    JsonBuilder base64(byte[] value) {
        return raw('"').raw(Base64.getEncoder().encodeToString(value)).raw('"');
    }

    JsonBuilder number(long value) {
        text.append(value);
        return this;
    }

    JsonBuilder number(double value) {
        return floating(spell(value), Double.isFinite(value));
    }

    JsonBuilder number(float value) {
        return floating(spell(value), Float.isFinite(value));
    }

    /** Appends a number from 0 to 99 as two digits. */
    JsonBuilder twoDigits(int value) {
        return raw((char) ('0' + value / 10)).raw((char) ('0' + value % 10));
    }

    /** The JDK's spelling of some numbers changed in Java 19, and a key's text must not change with the JVM. */
    static String spell(double value) {
        return NumberOutput.toString(value, true);
    }

    static String spell(float value) {
        return NumberOutput.toString(value, true);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    /** JSON has no number for NaN or infinity, which a vector or a point can hold. */
    private JsonBuilder floating(String digits, boolean finite) {
        return finite ? raw(digits) : string(digits);
    }

    private static boolean needsEscapes(String value) {
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            if (character < ' ' || character == '"' || character == '\\') {
                return true;
            }
        }
        return false;
    }
}
