package io.github.camelcdc.mysql.internal.sync.mysql;

import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.regex.Pattern;

/** Says what kind of failure an error of MySQL or MariaDB is. */
final class MySqlFaults {
    private static final int OVERFLOW = 1690;

    private static final Pattern NAMED_LOCKS_REFUSED = Pattern.compile("prohibits use of GET_LOCK|support 'GET_LOCK");

    /**
     * As in {@code Duplicate entry 'x' for key 'code'}, {@code Incorrect integer value: 'x' for column 'n'} and
     * {@code Table has no partition for value 7}.
     */
    static final Pattern QUOTED_VALUE = Pattern.compile(
            "(?s)(?<=entry |value: |string: |string |record |near |double )'(.*'(?= for (key|column|function) )|.*)"
                    + "|(?<=partition for value |Latitude |Longitude ).*");

    private MySqlFaults() {}

    static TargetFault classify(SQLException fault) {
        String message = String.valueOf(fault.getMessage());
        String state = String.valueOf(fault.getSQLState());
        if (message.contains("max_allowed_packet")) {
            return TargetFault.PACKET;
        } else if (NAMED_LOCKS_REFUSED.matcher(message).find()) {
            return TargetFault.NAMED_LOCKS;
        } else if (message.contains("wsrep_max_ws_")) {
            return TargetFault.TRANSACTION_SIZE;
        }
        return switch (fault.getErrorCode()) {
            case 1205, 1213, 1020, 1412, 1615, 1461, 3101 -> TargetFault.CONTENTION;
            case 1040, 1053, 1203, 1226, 1317, 1927, 3169, 4031, 1047, 1180, 1181 -> TargetFault.CONNECTION;
            case 1290, 1792, 1836, 1874, 1036, 3989 -> TargetFault.READ_ONLY;
            case 1021, 1114, 1030, 1026, 1878, 3 -> TargetFault.FULL;
            case 1041, 1206 -> TargetFault.MEMORY;
            case 1197, 3100 -> TargetFault.TRANSACTION_SIZE;
            case 1045, 1049, 1524 -> TargetFault.LOGIN;
            case 1044, 1095, 1142, 1143, 1227 -> TargetFault.GRANT;
            case 1054, 1146 -> TargetFault.MISSING;
            case 1062, 1586 -> TargetFault.DUPLICATE;
            case OVERFLOW -> message.contains("~") ? TargetFault.DUPLICATE : TargetFault.VALUE;
            case 1048, 1265, 1364, 1366, 3140, 3819, 4025, 3643 -> TargetFault.VALUE;
            default ->
                state.startsWith("22")
                        ? TargetFault.VALUE
                        : state.startsWith("08")
                                        || fault instanceof SQLTransientException
                                        || fault.getCause() instanceof IOException
                                ? TargetFault.CONNECTION
                                : TargetFault.OTHER;
        };
    }
}
