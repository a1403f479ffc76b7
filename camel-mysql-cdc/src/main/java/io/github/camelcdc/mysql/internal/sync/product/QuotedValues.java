package io.github.camelcdc.mysql.internal.sync.product;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes row values from a server's error messages, because errors are logged. */
public final class QuotedValues {
    private static final int SIGNAL = 1644;
    /** An inline block is the capture's own code. */
    private static final Pattern RAISED_IN =
            Pattern.compile("PL/pgSQL function (?!inline_code_block)(.*) line \\d+ at (RAISE|ASSERT)");

    private QuotedValues() {}

    /** An exception with the same codes, and with the first line of the message without the value. */
    public static SQLException removeFrom(SQLException fault, Pattern value) {
        String said = String.valueOf(fault.getMessage());
        Matcher function = RAISED_IN.matcher(said);
        boolean inFunction = function.find();
        // The user's own code may put a value anywhere in its message.
        String shown = inFunction || fault.getErrorCode() == SIGNAL
                ? (inFunction ? "the function " + function.group(1) : "a trigger") + " raised the error "
                        + fault.getSQLState() + ", whose text is left out because it may quote the row"
                : value.matcher(said).replaceFirst("...").lines().findFirst().orElse("");
        return new SQLException(shown, fault.getSQLState(), fault.getErrorCode());
    }
}
