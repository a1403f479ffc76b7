package io.github.camelcdc.mysql.internal.source;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import java.sql.Connection;
import java.sql.SQLException;

/** Lets a MySQL connection send several statements in one message, for one piece of work only. That costs two round trips. */
public final class MultiStatements {

    /** Work whose SQL may hold several statements. The server runs them in order, and stops at the first that fails. */
    public interface Work {
        void run(JdbcConnection connection) throws SQLException;
    }

    private MultiStatements() {}

    /** Returns false, without running the work, if the connection is another driver's or cannot bind values in SQL text safely. */
    public static boolean run(Connection connection, Work work) throws SQLException {
        JdbcConnection driver =
                connection.isWrapperFor(JdbcConnection.class) ? connection.unwrap(JdbcConnection.class) : null;
        if (driver == null
                || !(driver.getSession() instanceof NativeSession session)
                || session.getServerSession().isNoBackslashEscapesSet()) {
            return false;
        }
        if (driver.getPropertySet()
                .getBooleanProperty(PropertyKey.allowMultiQueries)
                .getValue()) {
            work.run(driver);
            return true;
        }
        try {
            session.enableMultiQueries();
            try {
                work.run(driver);
            } finally {
                if (!driver.isClosed()) {
                    session.disableMultiQueries();
                }
            }
            return true;
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
    }
}
