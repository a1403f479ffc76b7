package io.github.camelcdc.mysql.internal.sync.mysql.watch;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.Binlog;
import io.github.camelcdc.mysql.internal.binlog.BinlogStream;
import io.github.camelcdc.mysql.internal.binlog.Entry;
import io.github.camelcdc.mysql.internal.binlog.Transaction;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.binlog.position.Position;
import io.github.camelcdc.mysql.internal.source.GrantList;
import io.github.camelcdc.mysql.internal.source.Source;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.source.Sql;
import io.github.camelcdc.mysql.internal.source.StartupChecks;
import io.github.camelcdc.mysql.internal.sync.product.TargetWatch;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.value.Charsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds others' writes in the target's own binlog. A capture stores its checkpoint in each of its transactions, so a transaction that
 * does not write the checkpoint table is someone else's. A table that the binlog leaves out is unwatched, because the server's counters
 * and a table's update time do not say who wrote.
 */
public final class BinlogWatch implements TargetWatch {
    private static final long POLL_MILLIS = 50;
    private static final String IDENTITY = "SELECT CONCAT_WS(' ', @@server_id, @@hostname, @@port)";

    private final Context context;

    private @Nullable Source server;

    // These are guarded by this object's lock. Tables are in lower case, since a server may store their names so.
    private final Set<TableId> written = new HashSet<>();
    private Map<TableId, List<TableId>> covered = Map.of();
    private boolean redefined;
    private @Nullable Offset reached;
    private @Nullable String blindSpot;

    public BinlogWatch(Connection connection, Context context) throws SQLException {
        this.context = context;
        String url = context.settings().url();
        GrantList grants = GrantList.read(connection);
        if (!Sql.<Boolean>one(connection, "SELECT @@log_bin", row -> row.getBoolean(1))) {
            blindSpot = "The target writes no binlog. Start it with log_bin";
        } else if (url == null) {
            blindSpot = "The target's binlog cannot be read through targetDataSource. Give the cut-over targetUrl";
        } else if (!grants.allows("REPLICATION SLAVE", "", null)) {
            blindSpot =
                    "The target's account may not read its binlog. Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
                            + GrantList.account(connection);
        } else {
            start(url, Sql.one(connection, IDENTITY, row -> row.getString(1)));
        }
    }

    @Override
    public void cover(Connection connection, List<TableId> tables) {
        if (server != null && blindSpot() == null) {
            try {
                StartupChecks.logged(
                        server,
                        Stream.concat(tables.stream(), Stream.of(context.checkpointTable()))
                                .toList(),
                        false);
            } catch (UnavailableException e) {
                throw e;
            } catch (CaptureException e) {
                giveUp(
                        "The target's binlog leaves some of its databases out. Start it without binlog-do-db and binlog-ignore-db");
            }
        }
        synchronized (this) {
            covered = tables.stream().collect(Collectors.groupingBy(TableId::toLowerCase));
        }
    }

    @Override
    public Seen take(Connection connection) {
        Offset end = server == null || blindSpot() != null ? null : Binlog.end(server);
        context.stop()
                .await(this, () -> end == null || blindSpot != null || (reached != null && !reached.isBefore(end)));
        synchronized (this) {
            Seen seen = new Seen(
                    written.stream()
                            .flatMap(table -> covered.getOrDefault(table, List.of()).stream())
                            .collect(Collectors.toSet()),
                    redefined);
            written.clear();
            redefined = false;
            return seen;
        }
    }

    @Override
    public synchronized List<TableId> unwatched() {
        return blindSpot == null
                ? List.of()
                : covered.values().stream().flatMap(List::stream).toList();
    }

    @Override
    public synchronized @Nullable String blindSpot() {
        return blindSpot;
    }

    private void start(String url, String identity) {
        try {
            Source source = new Source(settingsOf(url));
            context.stop().onRequest(source::close);
            if (!source.query(jdbc -> Sql.one(jdbc, IDENTITY, row -> row.getString(1)))
                    .equals(identity)) {
                throw new CaptureException("the first host in targetUrl is not the server that takes the writes");
            }
            Binlog binlog = new Binlog(source, new Charsets(source), context.threads());
            context.stop().onRequest(binlog::close);
            Position now = binlog.now();
            BinlogStream stream = binlog.open(now, table -> true);
            synchronized (this) {
                reached = now.offset();
            }
            server = source;
            CompletableFuture<Void> unused = context.stop().run(context.threads(), () -> follow(stream));
        } catch (CaptureException e) {
            giveUp(e);
        }
    }

    private void follow(BinlogStream stream) {
        try (stream) {
            while (!context.stop().requested()) {
                Transaction transaction = stream.poll(POLL_MILLIS);
                if (transaction != null) {
                    record(transaction);
                }
            }
        } catch (InterruptedException e) {
            throw StopSignal.interruption(e);
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            giveUp(e);
        }
    }

    private void giveUp(CaptureException cause) {
        giveUp("The target's binlog cannot be read: " + cause.getMessage());
    }

    private synchronized void giveUp(String why) {
        blindSpot = why;
        written.addAll(covered.keySet());
        notifyAll();
    }

    private void record(Transaction transaction) {
        Set<TableId> tables = new HashSet<>();
        Set<TableId> named = new HashSet<>();
        for (Entry entry = transaction.next(); entry != null; entry = transaction.next()) {
            if (entry instanceof Entry.Rows rows) {
                tables.add(rows.table().toLowerCase());
            } else if (entry instanceof Entry.Statement logged) {
                named.addAll(WrittenNames.in(
                        logged.statement().sql(), logged.statement().database()));
            }
        }
        synchronized (this) {
            named.retainAll(covered.keySet());
            redefined |= !named.isEmpty();
            written.addAll(transaction.incomplete() ? covered.keySet() : named);
            // A filtered binlog may lack the checkpoint's writes, so its rows say nothing. Its statements still count.
            if (blindSpot == null && !tables.contains(context.checkpointTable().toLowerCase())) {
                tables.stream().filter(covered::containsKey).forEach(written::add);
            }
            reached = transaction.end().offset();
            notifyAll();
        }
    }

    private SourceSettings settingsOf(String url) {
        HostInfo host = ConnectionUrl.getConnectionUrlInstance(
                        url.replaceFirst("^jdbc:mariadb:", "jdbc:mysql:"), new Properties())
                .getMainHost();
        String inUrl = Objects.requireNonNullElse(host.getPassword(), "");
        return new SourceSettings(
                host.getHost(),
                host.getPort(),
                Objects.requireNonNullElse(
                        context.settings().username(), Objects.requireNonNullElse(host.getUser(), "")),
                Objects.requireNonNullElse(context.settings().password(), () -> inUrl),
                context.sslMode().get(),
                null,
                null,
                Map.of(),
                ThreadLocalRandom.current().nextLong(1L << 20, 1L << 31));
    }
}
