package io.github.camelcdc.mysql.internal.target.sql;

import java.sql.SQLException;
import java.util.regex.Pattern;

/** Takes a row's values out of what a server says about them, because faults are logged. */
final class QuotedValues {
    /** As in {@code Duplicate entry 'x' for key 'code'} and {@code Incorrect integer value: 'x' for column 'n'}. */
    private static final Pattern MYSQL =
            Pattern.compile("(?s)(?<=entry |value: |string: )'(.*'(?= for (key|column|function) )|.*)");

    /** As in {@code invalid input syntax for type integer: "x"} and {@code value "x" is out of range}. Its later lines quote whole rows. */
    private static final Pattern POSTGRES = Pattern.compile("(?s)(?<=value |: )\"(.*?\"(?= is out of range)|.*)");

    private QuotedValues() {}

    /** A fault with the same codes, and with the first line of the message. */
    static SQLException removeFrom(SQLException fault) {
        String said = String.valueOf(fault.getMessage());
        // PostgreSQL's driver gives no numbers to its faults.
        Pattern value = fault.getErrorCode() == 0 ? POSTGRES : MYSQL;
        return new SQLException(
                value.matcher(said).replaceFirst("...").lines().findFirst().orElse(""),
                fault.getSQLState(),
                fault.getErrorCode());
    }
}
