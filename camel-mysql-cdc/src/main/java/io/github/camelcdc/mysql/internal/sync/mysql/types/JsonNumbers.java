package io.github.camelcdc.mysql.internal.sync.mysql.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.camelcdc.mysql.internal.sync.product.SqlBuilder;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a JSON document to MySQL so that it prints as it did on the source. MySQL reads every fraction in a document's text
 * as a double, and not always as the nearest one. So a DECIMAL such as 1.50 and a double of many digits are set again,
 * by their paths, from values of their own type.
 */
public final class JsonNumbers {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Up to so many digits, and as many decimal places, MySQL's reading is exact. */
    private static final int SAFE_DIGITS = 15;

    private static final int DOUBLE_DIGITS = 17;
    private static final int DECIMAL_DIGITS = 65;
    private static final int DECIMAL_PLACES = 30;

    /** Finds each number that needs this, and some that do not. */
    private static final Pattern SUSPECT = Pattern.compile("\\d[eE][-+]?\\d|\\.\\d++(?<=\\d0)|[\\d.]{16}");

    private JsonNumbers() {}

    /** Whether MySQL reads all numbers of a document's text rightly by itself. */
    public static boolean areReadExactly(String document) {
        return find(document).isEmpty();
    }

    public static void append(SqlBuilder sql, String document) {
        List<Exact> numbers = find(document);
        if (numbers.isEmpty()) {
            sql.bind(document);
            return;
        }
        sql.append("JSON_SET(CAST(? AS JSON)", document);
        for (Exact number : numbers) {
            sql.append(", ?, " + number.expression(), number.path(), number.text());
        }
        sql.append(")");
    }

    /** The expression makes the number from its text. */
    private record Exact(String path, String expression, String text) {}

    private static List<Exact> find(String document) {
        if (!SUSPECT.matcher(document).find()) {
            return List.of();
        }
        List<Exact> numbers = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(document)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String expression = token.isNumeric() ? expressionFor(parser.getText()) : null;
                if (expression != null) {
                    numbers.add(new Exact(pathOf(parser.getParsingContext()), expression, parser.getText()));
                }
            }
            return numbers;
        } catch (IOException e) {
            // A step has made the text invalid, which the target reports with the column's name.
            return List.of();
        }
    }

    /** Null if MySQL reads the text rightly by itself. */
    private static @Nullable String expressionFor(String text) {
        String asDouble = "CONCAT(?) * 1e0";
        if (text.contains("e") || text.contains("E")) {
            return asDouble;
        }
        BigDecimal number = new BigDecimal(text);
        boolean padded = number.scale() > 1 && text.endsWith("0");
        if (number.scale() == 0
                ? number.toBigInteger().bitLength() < (number.signum() < 0 ? 64 : 65)
                : !padded && number.precision() <= SAFE_DIGITS && number.scale() <= SAFE_DIGITS) {
            return null;
        }
        int digits = Math.max(number.precision(), number.scale());
        boolean decimal = number.scale() == 0 || padded || !isShortestFormOfDouble(number.stripTrailingZeros());
        return decimal && digits <= DECIMAL_DIGITS && number.scale() <= DECIMAL_PLACES
                ? "CAST(? AS DECIMAL(" + digits + ", " + number.scale() + "))"
                : asDouble;
    }

    private static boolean isShortestFormOfDouble(BigDecimal number) {
        BigDecimal exact = new BigDecimal(number.doubleValue());
        int digits = number.precision();
        return digits <= DOUBLE_DIGITS
                && exact.round(new MathContext(digits)).compareTo(number) == 0
                && (digits == 1 || exact.round(new MathContext(digits - 1)).doubleValue() != number.doubleValue());
    }

    private static String pathOf(JsonStreamContext place) {
        if (place.inRoot()) {
            return "$";
        }
        return pathOf(place.getParent())
                + (place.inArray()
                        ? "[" + place.getCurrentIndex() + ']'
                        : ".\"" + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(place.getCurrentName()))
                                + '"');
    }
}
