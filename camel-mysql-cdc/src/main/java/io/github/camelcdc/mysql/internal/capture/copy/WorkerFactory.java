package io.github.camelcdc.mysql.internal.capture.copy;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.StopSignal;
import io.github.camelcdc.mysql.internal.Wakeup;
import io.github.camelcdc.mysql.internal.capture.delivery.Delivery;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.read.CopySettings;
import io.github.camelcdc.mysql.internal.read.MemoryBudget;
import io.github.camelcdc.mysql.internal.read.PageSizer;
import io.github.camelcdc.mysql.internal.read.TableAccessCache;
import io.github.camelcdc.mysql.internal.read.Throttle;
import io.github.camelcdc.mysql.internal.schema.TableDefinition;
import io.github.camelcdc.mysql.internal.source.Source;
import java.util.concurrent.Executor;

/** Puts a session's workers together. It holds what they share, and gives each class only the parts that it needs. */
public final class WorkerFactory {
    /** The means by which the copy's threads run, wait and stop. */
    public record Threading(Executor service, Wakeup pageChanges, StopSignal stop, PausePoints pausePoints) {}

    private final String name;
    private final CopySettings settings;
    private final Source source;
    private final WorkerSide ledger;
    private final TableAccessCache tables;
    private final Delivery delivery;
    private final Threading threading;
    private final Throttle throttle;
    private final MemoryBudget memory;
    private final VisibilityProver visibility;
    private final ScanDelivery scanDelivery;
    private final SmallTables smallTables;

    public WorkerFactory(
            String name,
            CopySettings settings,
            Source source,
            WorkerSide ledger,
            TableAccessCache tables,
            Delivery delivery,
            DeferredChanges deferred,
            Threading threading) {
        this.name = name;
        this.settings = settings;
        this.source = source;
        this.ledger = ledger;
        this.tables = tables;
        this.delivery = delivery;
        this.threading = threading;
        this.throttle = new Throttle(name, settings, source, threading.stop());
        this.memory = new MemoryBudget(settings.workers(), threading.stop());
        this.visibility = new VisibilityProver(source, ledger, threading.stop(), threading.pausePoints());
        this.scanDelivery = new ScanDelivery(ledger, threading.pageChanges(), delivery, deferred, throttle, memory);
        this.smallTables = new SmallTables(
                settings,
                new SmallTables.Parts(source, ledger, tables, delivery, visibility, throttle, memory),
                threading);
    }

    CopyWorker worker(WorkerConnection connection, WorkQueue queue, CopyStats stats) {
        StopSignal stop = threading.stop();
        WorkerQueries queries = new WorkerQueries(connection, source, ledger, stop, threading.pausePoints());
        TableLocks locks = new TableLocks(name, settings.locking(), source, tables, stop);
        PageFetcher reader =
                new PageFetcher(queries, locks, visibility, throttle, memory, ledger, threading.pausePoints());
        ScanOpener scans = new ScanOpener(name, locks, source, queries, visibility, ledger, threading.pausePoints());
        WriterWatch writers = new WriterWatch(source, threading.service(), stop);
        CopyWorker.Copiers copiers = new CopyWorker.Copiers(
                new PageCopier(reader, ledger, threading.pageChanges(), tables, delivery, stats),
                new KeylessCopier(name, scans, scanDelivery, writers, tables, stats, stop),
                smallTables,
                delivery::sweep,
                stats);
        return new CopyWorker(name, settings, source.server().dialect(), ledger, tables, queue, copiers, queries, stop);
    }

    PageSizer sizer(TableDefinition table) {
        return new PageSizer(table, throttle.pageLimit(), memory.pageBytes());
    }

    PageSizer largestPages() {
        return PageSizer.largest(memory.pageBytes());
    }

    long memoryLimit() {
        return memory.limit();
    }
}
