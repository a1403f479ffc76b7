package io.github.camelcdc.mysql.internal.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.github.camelcdc.mysql.internal.protocol.WireType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Base64;
import java.util.HexFormat;

/** Prints JSON strings, doubles and embedded values of SQL types exactly as the server does. */
final class JsonScalars {
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";
    private static final int MAX_PLAIN_DIGITS = 15;
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private JsonScalars() {}

    static void quote(String text, JsonStyle style, StringBuilder out) {
        int firstPlain = style.escapesUnitSeparator() ? 0x20 : 0x1F;
        out.append('"');
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < firstPlain || c == '"' || c == '\\') {
                out.append(text, copied, i).append('\\');
                copied = i + 1;
                int escape = ESCAPED.indexOf(c);
                if (escape >= 0) {
                    out.append(ESCAPES.charAt(escape));
                } else {
                    out.append('u').append(HexFormat.of().toHexDigits(c));
                }
            }
        }
        out.append(copied == 0 ? text : text.substring(copied)).append('"');
    }

    /** The inverse of {@link #quote}. */
    static String unquote(String quoted) {
        StringBuilder text = new StringBuilder();
        int end = quoted.length() - 1;
        int at = 1;
        while (at < end) {
            char c = quoted.charAt(at++);
            if (c != '\\') {
                text.append(c);
                continue;
            }
            int escape = ESCAPES.indexOf(quoted.charAt(at++));
            if (escape >= 0) {
                text.append(ESCAPED.charAt(escape));
            } else if (at + 4 <= end && quoted.substring(at, at + 4).chars().allMatch(HexFormat::isHexDigit)) {
                text.append((char) HexFormat.fromHexDigits(quoted, at, at + 4));
                at += 4;
            } else {
                throw new DamagedDataException("a JSON string has an unknown escape");
            }
        }
        return text.toString();
    }

    static String number(double value, JsonStyle style) {
        if (!Double.isFinite(value)) {
            throw new DamagedDataException("a JSON number is not finite");
        }
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        BigDecimal shortest = shortest(Math.abs(value));
        int wholeDigits = shortest.precision() - shortest.scale();
        if (wholeDigits > -MAX_PLAIN_DIGITS && (wholeDigits <= MAX_PLAIN_DIGITS || shortest.scale() > 0)) {
            boolean point = shortest.scale() <= 0 && style.pointInWholeDoubles();
            return sign + shortest.toPlainString() + (point ? ".0" : "");
        }
        return sign + shortest.scaleByPowerOfTen(1 - wholeDigits).toPlainString() + 'e' + (wholeDigits - 1);
    }

    /**
     * Returns the decimal with the fewest digits that parses back to the value. Double.toString is not used, because
     * before Java 19 it sometimes gives more digits.
     */
    private static BigDecimal shortest(double value) {
        BigDecimal digits = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        if (value < Double.MIN_NORMAL) {
            // Java always prints at least two digits, such as 4.9E-324 where 5e-324 would do. Try a single digit.
            BigDecimal single = digits.round(new MathContext(1));
            return single.doubleValue() == value ? single : digits;
        }
        return digits;
    }

    static void opaque(int type, Bytes in, JsonStyle style, StringBuilder out) {
        if (type == WireType.DECIMAL) {
            out.append(new DecimalCodec(in.u8(), in.u8()).read(in).toPlainString());
            return;
        }
        String text = switch (type) {
            case WireType.DATE -> dateOf(in.i64()).dateText();
            case WireType.DATETIME, WireType.TIMESTAMP -> dateOf(in.i64()).text(6);
            case WireType.TIME -> timeText(in.i64());
            default -> "base64:type" + type + ':' + BASE64.encodeToString(in.bytes(in.remaining()));
        };
        out.append('"')
                .append(style.escapesBase64() ? text.replace("\n", "\\n") : text)
                .append('"');
    }

    private static DateFields dateOf(long packed) {
        return DateFields.ofPacked(packed >> 24, (int) packed & 0xFFFFFF);
    }

    private static String timeText(long packed) {
        long magnitude = Math.abs(packed);
        int clock = (int) (magnitude >> 24);
        return (packed < 0 ? "-" : "")
                + DateFields.clockText(clock >> 12 & 1023, clock >> 6 & 63, clock & 63, (int) magnitude & 0xFFFFFF, 6);
    }
}
