package io.github.camelcdc.mysql.internal.binlog.wire;

import com.github.shyiko.mysql.binlog.network.ServerException;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.BinlogGoneException;
import io.github.camelcdc.mysql.internal.source.Privileges;
import io.github.camelcdc.mysql.internal.source.Source;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Turns failures of the binlog connection into exceptions that explain the cause, and decides whether each is
 * temporary.
 */
public record DumpFaults(Source source) {
    private static final int ACCESS_DENIED = 1045;
    private static final int PRIVILEGE_NEEDED = 1227;
    private static final int CANNOT_READ_BINLOG = 1236;
    private static final int MARIADB_SAME_SERVER_ID = 4052;

    /**
     * Error texts which mean that the requested binlog is gone. Servers use error 1236 for every binlog read failure,
     * so only the text tells the causes apart.
     */
    private static final Pattern GONE = Pattern.compile(
            "purged|could not find (first log|next log|GTID state)|impossible position|position > file size",
            Pattern.CASE_INSENSITIVE);

    /**
     * Error texts which mean a temporary failure. "Log is not open" is one of them, because during a failover we may
     * have reached a read replica; the startup checks decide at the next connect.
     */
    private static final Pattern TEMPORARY =
            Pattern.compile("my_net_write|net_flush|shutdown|log is not open", Pattern.CASE_INSENSITIVE);

    CaptureException ofLogin(IOException fault) {
        if (fault instanceof ServerException error) {
            return source.explain(new SQLException(error.getMessage(), error.getSqlState(), error.getErrorCode()));
        }
        if (fault instanceof SSLPeerUnverifiedException || fault.getCause() instanceof CertificateException) {
            return new CaptureException(
                    "The certificate of " + address() + " fails sslMode="
                            + source.settings().sslMode() + ": " + fault.getMessage() + ". Check host and sslCaFile",
                    fault);
        }
        return new UnavailableException("No binlog connection to " + address() + ": " + fault, fault);
    }

    CaptureException ofDump(IOException fault, String from) {
        if (!(fault instanceof ServerException error)) {
            String finding =
                    fault instanceof SocketTimeoutException ? "not even heartbeats arrive" : fault.getMessage();
            return new UnavailableException("The binlog connection to " + address() + " is lost: " + finding, fault);
        }
        String text = String.valueOf(error.getMessage());
        if (error.getErrorCode() == PRIVILEGE_NEEDED || error.getErrorCode() == ACCESS_DENIED) {
            return missing("REPLICATION SLAVE", error);
        }
        if (text.contains("same server_uuid/server_id") || error.getErrorCode() == MARIADB_SAME_SERVER_ID) {
            return new CaptureException(
                    "Another reader of " + address() + " connected with serverId "
                            + source.settings().replicaId()
                            + " and displaced this one. Give each capture and replica its own serverId",
                    error);
        }
        if (error.getErrorCode() != CANNOT_READ_BINLOG
                || TEMPORARY.matcher(text).find()) {
            return new UnavailableException(address() + " ended the binlog connection: " + text, error);
        }
        if (GONE.matcher(text).find()) {
            return new BinlogGoneException(address() + " no longer has its binlog from " + from + " (" + text + ")");
        }
        return new UnreadableBinlogException(address() + " cannot send its binlog from " + from + ": " + text, error);
    }

    /** Runs a query about the binlog's files, and explains the failure if the account lacks REPLICATION CLIENT. */
    public <T> T status(Source.Query<T> query) {
        try {
            return source.query(query);
        } catch (CaptureException e) {
            if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == PRIVILEGE_NEEDED) {
                throw missing("REPLICATION CLIENT", cause);
            }
            throw e;
        }
    }

    private CaptureException missing(String privilege, Exception cause) {
        return new CaptureException(
                source.settings() + " lacks the " + privilege + " privilege, which reading the binlog needs. Run: "
                        + Privileges.grant(source, privilege, "*.*"),
                cause);
    }

    private String address() {
        return source.settings().address();
    }
}
