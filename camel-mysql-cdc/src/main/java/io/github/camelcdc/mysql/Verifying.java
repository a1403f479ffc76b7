package io.github.camelcdc.mysql;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.Capture;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.cutover.CutoverRun;
import io.github.camelcdc.mysql.internal.monitoring.TargetActions;
import io.github.camelcdc.mysql.internal.sync.RemoteCapture;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.model.Action;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.model.Verification;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code action=verify}, {@code repair} and {@code cutover} for one producer or for JMX, on the thread of each request.
 * Thread-safe.
 */
final class Verifying implements TargetActions {
    private final MySqlCdcComponent component;
    private final String name;
    private final @Nullable MySqlCdcEndpoint asking;
    private final Set<Verifier> running = ConcurrentHashMap.newKeySet();

    /** @param asking the producer's endpoint, whose URI may override the capture's options; null for JMX */
    Verifying(MySqlCdcComponent component, String name, @Nullable MySqlCdcEndpoint asking) {
        this.component = component;
        this.name = name;
        this.asking = asking;
    }

    @Override
    public Verification verify(@Nullable String tables) throws Exception {
        return compare(Action.VERIFY, tables, progress -> {});
    }

    @Override
    public Verification repair(@Nullable String tables) throws Exception {
        return compare(Action.REPAIR, tables, progress -> {});
    }

    @Override
    public Cutover cutover() throws Exception {
        return cutOver(progress -> {}, milestone -> {});
    }

    /**
     * Compares the listed tables, or all if the list is empty. The capture is told of each table that ends up equal,
     * and clears it from {@code needsRepair}.
     */
    Verification compare(Action action, @Nullable String tables, Consumer<Verification.Progress> listener)
            throws Exception {
        TableFilter wanted = tables == null || tables.isBlank() ? null : TableFilter.parse(tables, null);
        MySqlCdcConfiguration options = component.optionsOf(name, asking);
        BiFunction<Verifier, TargetSettings, Verification> request = (verifier, target) -> {
            Verification found = verifier.verify(wanted, action == Action.REPAIR, listener);
            verifier.record(found);
            return found;
        };
        Capture capture = captureWithRowsOf(options);
        Consumer<TableId> here = capture == null ? table -> {} : capture.beginComparison();
        Consumer<List<TableId>> foundEqual = equal -> equal.forEach(here);
        if (capture != null && !capture.hasEnded()) {
            return tell(run(action, options, request), foundEqual);
        }
        return run(action, options, (verifier, target) -> {
            try (RemoteCapture remote = new RemoteCapture(name, target)) {
                Consumer<List<TableId>> elsewhere = remote.beginComparison();
                return tell(request.apply(verifier, target), foundEqual.andThen(elsewhere));
            }
        });
    }

    private static Verification tell(Verification result, Consumer<List<TableId>> foundEqual) {
        foundEqual.accept(result.tables().stream()
                .filter(Verification.Table::equal)
                .map(table -> new TableId(table.database(), table.table()))
                .toList());
        return result;
    }

    Cutover cutOver(Consumer<Verification.Progress> listener, Consumer<CutoverMilestone> milestones) throws Exception {
        MySqlCdcConfiguration options = component.optionsOf(name, asking);
        CutoverRun.Request request = new CutoverRun.Request(
                LossKind.parse(options.getAcceptLosses()), options.isWaitForReadOnly(), listener, milestones, () -> {
                    if (options.isReverse()) {
                        new Reversal(name, options, component.getCamelContext()).requireNoStrayWrite();
                    }
                });
        return run(Action.CUTOVER, options, (verifier, target) -> {
            try {
                return CutoverRun.cutOver(verifier, request);
            } catch (CutoverRefusedException refusal) {
                Optional.ofNullable(refusal.verification()).ifPresent(verifier::record);
                throw refusal;
            }
        });
    }

    /** Ends the requests that are under way. */
    void stop() {
        running.forEach(Verifier::close);
    }

    /** The capture of this name, or null if there is none or the request has another target or other row filters. */
    private @Nullable Capture captureWithRowsOf(MySqlCdcConfiguration options) {
        MySqlCdcConsumer consumer = component.consumer(name);
        if (consumer == null) {
            return null;
        }
        MySqlCdcConfiguration own = ((MySqlCdcEndpoint) consumer.getEndpoint()).getConfiguration();
        boolean same = own.isReverse() == options.isReverse()
                && Objects.equals(own.getTargetUrl(), options.getTargetUrl())
                && Objects.equals(own.getTargetDataSource(), options.getTargetDataSource())
                && Objects.equals(own.getRowFilters(), options.getRowFilters());
        return same ? consumer.capture() : null;
    }

    private <T> T run(Action action, MySqlCdcConfiguration given, BiFunction<Verifier, TargetSettings, T> request)
            throws Exception {
        return given.isReverse()
                ? new Reversal(name, given, component.getCamelContext())
                        .run(action, exchanged -> runWith(action, exchanged, request))
                : runWith(action, given, request);
    }

    private <T> T runWith(Action action, MySqlCdcConfiguration options, BiFunction<Verifier, TargetSettings, T> request)
            throws Exception {
        CamelContext context = component.getCamelContext();
        TargetSettings target = TargetOptions.settings(options);
        if (target == null || !Settings.isSet(options.getTables())) {
            throw new IllegalArgumentException("action=" + action.name().toLowerCase(Locale.ROOT)
                    + " needs a capture with a target, and this Camel context has none named " + name
                    + ". Give this URI or the component the capture's options, such as host, tables and targetUrl");
        }
        Map<String, String> stored = Verifier.storedOptions(name, target);
        MySqlCdcConfiguration applied = stored == null ? options : RowOptions.applied(stored, options);
        CaptureSettings settings = Settings.of(name, applied, context);
        PausePoints pausePoints = Objects.requireNonNullElse(
                context.getRegistry().lookupByNameAndType(PausePoints.BEAN, PausePoints.class), PausePoints.NONE);
        ExecutorService threads =
                context.getExecutorServiceManager().newCachedThreadPool(this, "MySqlCdc[" + name + "]-verify");
        Verifier verifier =
                new Verifier(settings.reading(), requireNonNull(TargetOptions.settings(applied)), threads, pausePoints);
        running.add(verifier);
        try {
            return request.apply(verifier, target);
        } finally {
            running.remove(verifier);
            context.getExecutorServiceManager().shutdown(threads);
        }
    }

    static Consumer<Verification.Progress> listenerOf(Message request) {
        return consumerIn(request, MySqlCdcConstants.PROGRESS, "Verification.Progress");
    }

    static Consumer<CutoverMilestone> milestonesOf(Message request) {
        return consumerIn(request, MySqlCdcConstants.MILESTONES, "CutoverMilestone");
    }

    @SuppressWarnings(
            "unchecked") // The header's type is documented, and another fails the exchange at the first report.
    private static <T> Consumer<T> consumerIn(Message request, String header, String type) {
        Object listener = request.getHeader(header);
        if (listener != null && !(listener instanceof Consumer)) {
            throw new IllegalArgumentException("The header " + header + " must be a java.util.function.Consumer of "
                    + type + ", not a " + listener.getClass().getName());
        }
        return listener == null ? report -> {} : (Consumer<T>) listener;
    }
}
