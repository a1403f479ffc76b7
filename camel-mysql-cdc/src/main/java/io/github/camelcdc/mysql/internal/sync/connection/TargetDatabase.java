package io.github.camelcdc.mysql.internal.sync.connection;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.RotatingPassword;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.sync.product.Product;
import io.github.camelcdc.mysql.internal.sync.product.QuotedValues;
import io.github.camelcdc.mysql.internal.sync.product.TargetDialect;
import io.github.camelcdc.mysql.internal.sync.product.TargetDriver;
import io.github.camelcdc.mysql.internal.sync.product.TargetFault;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.model.SslMode;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lends connections to one target, and turns its failures into errors with a cause and a fix. Thread-safe.
 *
 * <p>Each session is marked with this object's {@link #owner()}. A session that was disconnected, or whose process is
 * frozen, keeps its locks and may still commit. So its successor first {@linkplain #endSessionsOf ends} it.
 */
public final class TargetDatabase implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TargetDatabase.class);

    /** The most sessions of one owner. It exceeds the largest number of workers plus the few other threads. */
    private static final int SLOTS = 272;

    /** What the drivers say of a server without TLS, and of a certificate that they do not accept. */
    private static final Pattern TLS_REFUSED = Pattern.compile(
            "does not support (SSL|GSS)|SSL Connection required|PKIX path|could not be verified by hostnameverifier|Channel Binding is required");

    private static final int FIRST_TIMEOUT_MILLIS = 30_000;
    private static final String LOG_IN = "log in";
    private static final int LONGEST_TIMEOUT_MILLIS = 3_600_000;

    /** Chooses the product by a URL, or by a connection from the application's pool. */
    public interface Chooser {
        TargetDriver driverFor(String url);

        TargetDialect dialectOf(Connection connection) throws SQLException;

        /** As {@link Product#refusesLogin}, while the product is not known yet. */
        boolean refusesLogin(SQLException fault);
    }

    private final TargetSettings settings;
    private final Chooser products;
    private final String owner = UUID.randomUUID().toString();
    private final Set<TargetSession> sessions = ConcurrentHashMap.newKeySet();
    private final Deque<TargetSession> idle = new ConcurrentLinkedDeque<>();
    private final BitSet slots = new BitSet();
    private final WriteGate gate = new WriteGate();
    private final AtomicInteger definitionChanges = new AtomicInteger();
    private volatile @Nullable TargetDialect dialect;
    private volatile boolean closed;
    private int nextSlot;

    /** The network timeout. It doubles whenever a write times out, so that a slow statement succeeds in the end. */
    private final AtomicInteger timeoutMillis = new AtomicInteger(FIRST_TIMEOUT_MILLIS);

    public TargetDatabase(TargetSettings settings, Chooser products) {
        this.products = products;
        this.settings = settings;
    }

    /** Another pool for the same target, with an owner of its own. Ending or closing the sessions of one leaves the other's alone. */
    public TargetDatabase sibling() {
        TargetDatabase sibling = new TargetDatabase(settings, products);
        sibling.dialect = dialect;
        return sibling;
    }

    public TargetSettings settings() {
        return settings;
    }

    /** The TLS that {@code targetUrl} asks for. The target must have a URL. */
    public SslMode sslMode() {
        return products.driverFor(requireNonNull(settings.url())).tls().mode();
    }

    /** The unique token that marks this object's sessions, and its ownership of the checkpoint. */
    public String owner() {
        return owner;
    }

    /** The gate that each transaction passes before its first write to a table. */
    public WriteGate gate() {
        return gate;
    }

    /** The target's dialect. The first call connects. */
    public TargetDialect dialect() {
        TargetDialect known = dialect;
        if (known != null) {
            return known;
        }
        try (TargetConnection connection = connect()) {
            return connection.dialect();
        }
    }

    public TargetConnection connect() {
        TargetSession known = idle.poll();
        TargetSession session = known != null ? known : open();
        TargetConnection connection = new TargetConnection(this, session);
        if (closed) {
            connection.close();
            throw new StopSignal.Stopped();
        }
        try {
            session.keepUpWith(definitionChanges.get());
        } catch (SQLException e) {
            release(session, false);
            throw explain("prepare a connection", e);
        }
        return connection;
    }

    /**
     * Notes that a table may have been altered, so that connections lent from now on reuse no statement that was
     * prepared earlier.
     */
    public void noteChangeOfDefinition() {
        definitionChanges.incrementAndGet();
    }

    /** Closes the idle connections, because after a failure they may all be broken. */
    public void closeIdle() {
        for (TargetSession session = idle.poll(); session != null; session = idle.poll()) {
            forget(session);
            session.restoreAndClose();
        }
    }

    /** Ends all of an owner's sessions on the server, except the given connection's. */
    public void endSessionsOf(String other, TargetConnection connection) {
        connection.run("end earlier sessions", jdbc -> {
            try {
                connection.dialect().sessions().endSessions(jdbc, other, SLOTS);
            } catch (SQLException e) {
                if (connection.dialect().classify(e) != TargetFault.GRANT) {
                    throw e;
                }
                LOG.debug("The earlier sessions on {} are another account's, and must end by themselves", settings, e);
            }
            return true;
        });
        connection.rollback();
    }

    public boolean hasSessionsOf(String other, TargetConnection connection) {
        return connection.run(
                "look for the capture's sessions",
                jdbc -> connection.dialect().sessions().hasSessions(jdbc, other, SLOTS));
    }

    /**
     * Returns at once. The connections are aborted on another thread, because a pool or a driver may block in the
     * abort.
     */
    @Override
    public void close() {
        closed = true;
        if (!sessions.isEmpty()) {
            Thread closer = new Thread(this::cutAll, "mysql-cdc-target-close");
            closer.setDaemon(true);
            closer.start();
        }
    }

    void release(TargetSession session, boolean works) {
        if (works && settings.dataSource() == null && !closed) {
            idle.push(session);
        } else if (forget(session) && works) {
            session.restoreAndClose();
        } else {
            TargetSession.discard(session.connection());
        }
    }

    RuntimeException explain(String doing, SQLException fault) {
        if (closed) {
            return new StopSignal.Stopped();
        }
        TargetDialect known = dialect;
        TargetFault kind = doing.equals(LOG_IN) && refusesTls(fault)
                ? TargetFault.TLS
                : known != null
                        ? known.classify(fault)
                        : products.refusesLogin(fault) ? TargetFault.LOGIN : TargetFault.CONNECTION;
        if (fault.getCause() instanceof SocketTimeoutException && doing.startsWith("write")) {
            timeoutMillis.updateAndGet(millis -> Math.min(2 * millis, LONGEST_TIMEOUT_MILLIS));
        }
        boolean mayQuoteRow = kind == TargetFault.VALUE
                || kind == TargetFault.DUPLICATE
                || (kind == TargetFault.OTHER && doing.startsWith("write"));
        SQLException shown = known != null && mayQuoteRow ? QuotedValues.removeFrom(fault, known.quotedValue()) : fault;
        String said = String.valueOf(shown.getMessage()).lines().findFirst().orElse("");
        String url = settings.url();
        boolean quotesUrl = url != null && said.contains(url.substring(url.indexOf("//") + 1));
        String message = "Cannot " + doing + " on the target " + settings + " ("
                + (quotesUrl ? "the driver refuses the URL" : said) + "). " + kind.fix;
        SQLException cause = quotesUrl ? null : shown;
        boolean temporary = kind.temporary
                || (kind == TargetFault.LOGIN
                        && doing.equals(LOG_IN)
                        && RotatingPassword.outlastsRefusal(settings.password()));
        return temporary ? new UnavailableException(message, cause) : new CaptureException(message, cause);
    }

    private static boolean refusesTls(SQLException fault) {
        return Stream.<Throwable>iterate(fault, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof GeneralSecurityException
                        || TLS_REFUSED
                                .matcher(String.valueOf(cause.getMessage()))
                                .find());
    }

    private TargetSession open() {
        int slot = takeSlot();
        Connection connection = null;
        try {
            connection = openPlain();
            RotatingPassword.noteLogin(settings.password());
            TargetDialect known = dialect;
            if (known == null) {
                known = products.dialectOf(connection);
                known.sessions().requireOwnSessions(connection, this::openPlain);
                dialect = known;
            }
            TargetSession session =
                    new TargetSession(connection, settings.url(), known, owner, slot, timeoutMillis.get());
            sessions.add(session);
            return session;
        } catch (SQLException | RuntimeException e) {
            freeSlot(slot);
            if (connection != null) {
                TargetSession.discard(connection);
            }
            throw e instanceof SQLException fault ? explain(LOG_IN, fault) : (RuntimeException) e;
        }
    }

    private Connection openPlain() throws SQLException {
        DataSource dataSource = settings.dataSource();
        return dataSource != null
                ? dataSource.getConnection()
                : products.driverFor(requireNonNull(settings.url())).connect(settings.username(), password());
    }

    private @Nullable String password() {
        Supplier<String> supplier = settings.password();
        try {
            return supplier == null ? null : supplier.get();
        } catch (RuntimeException e) {
            throw new UnavailableException("targetPasswordSupplier gave no password: " + e, e);
        }
    }

    private void cutAll() {
        closeIdle();
        // Abort only the sessions that this thread removes, so that a connection which has gone back to a pool is never
        // aborted.
        sessions.stream().filter(this::forget).forEach(session -> TargetSession.abort(session.connection()));
    }

    private boolean forget(TargetSession session) {
        boolean known = sessions.remove(session);
        if (known) {
            freeSlot(session.slot());
        }
        return known;
    }

    /** Slots are used in turn, because the server may still hold a lost session, whose mark a new one could not take. */
    private synchronized int takeSlot() {
        int slot = slots.nextClearBit(nextSlot);
        if (slot >= SLOTS) {
            slot = slots.nextClearBit(0);
        }
        nextSlot = slot + 1;
        slots.set(slot);
        return slot;
    }

    private synchronized void freeSlot(int slot) {
        slots.clear(slot);
    }
}
