package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.internal.capture.CaptureSettings;
import io.github.camelcdc.mysql.internal.cutover.WayBack;
import io.github.camelcdc.mysql.internal.inspect.ReverseInspection;
import io.github.camelcdc.mysql.internal.source.SourceSettings;
import io.github.camelcdc.mysql.internal.sync.product.TargetSettings;
import io.github.camelcdc.mysql.internal.sync.records.WayBackNotes.Mirror;
import io.github.camelcdc.mysql.internal.verify.Verifier;
import io.github.camelcdc.mysql.model.Action;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.OnExistingRows;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import io.github.camelcdc.mysql.model.SnapshotMode;
import io.github.camelcdc.mysql.model.TargetCase;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.apache.camel.CamelContext;
import org.apache.camel.util.function.ThrowingFunction;

/** Turns the options of an endpoint with {@code reverse} into those of an ordinary capture from the new server to the old one. */
final class Reversal {
    private final String name;
    private final CamelContext context;
    private final MySqlCdcConfiguration given;
    private final CaptureSettings forward;
    private final TargetSettings target;

    /** It reads the forward capture's stored options from the target. */
    Reversal(String name, MySqlCdcConfiguration options, CamelContext context) {
        this.name = name;
        this.context = context;
        this.given = options.copy();
        given.setReverse(false);
        TargetSettings asGiven = TargetOptions.settings(given);
        if (asGiven == null) {
            throw new IllegalArgumentException(
                    "reverse goes back from a target, and there is none. Give all options as the cut-over had them, with targetUrl");
        }
        if (!Settings.isSet(given.getMaskSecret())) {
            // Masks are refused, which needs no secret.
            given.setMaskSecret("unused");
        }
        RowOptions.fillIn(Objects.requireNonNullElse(Verifier.storedOptions(name, asGiven), Map.of()), given);
        this.forward = settingsOf(given);
        this.target = Objects.requireNonNull(TargetOptions.settings(given));
    }

    /** Prepares the old server, unless an earlier start has done that, and returns the reverse capture's options. */
    MySqlCdcConfiguration begin(PausePoints pausePoints) {
        Mirror mirror = recorded();
        wayBack(mirror, pausePoints).prepare();
        return exchanged(mirror);
    }

    /** Runs a comparison or the cut-over with the options of the reverse capture, which must have begun. */
    <T> T run(Action action, ThrowingFunction<MySqlCdcConfiguration, T, Exception> request) throws Exception {
        Mirror mirror = recorded();
        WayBack wayBack = wayBack(mirror, PausePoints.NONE);
        if (!wayBack.hasBegun()) {
            throw new CaptureException(
                    "The way back has not begun, so " + forward.source().address()
                            + " has none of the new server's changes. Start the capture with reverse=true first");
        }
        if (action == Action.CUTOVER) {
            wayBack.requireNoStrayWrite();
        }
        T answer = request.apply(exchanged(mirror));
        if (action == Action.REPAIR) {
            wayBack.noteRepair();
        }
        return answer;
    }

    /** Throws unless both servers answer. */
    void reachBothServers() {
        var unused = wayBack(recorded(), PausePoints.NONE).hasBegun();
    }

    void requireNoStrayWrite() {
        wayBack(recorded(), PausePoints.NONE).requireNoStrayWrite();
    }

    /** The options of the reverse capture. */
    MySqlCdcConfiguration exchanged() {
        return exchanged(recorded());
    }

    SourceSettings newServer() {
        return settingsOf(exchanged()).source();
    }

    List<Finding> check() {
        return ReverseInspection.of(forward, target, mirror -> wayBack(mirror, PausePoints.NONE));
    }

    private Mirror recorded() {
        return WayBack.recordedBy(new WayBack.Direction(forward.reading(), target));
    }

    private WayBack wayBack(Mirror mirror, PausePoints pausePoints) {
        MySqlCdcConfiguration back = exchanged(mirror);
        Executor threads = work -> context.getExecutorServiceManager()
                .newThread("MySqlCdc[" + name + "]-reverse", work)
                .start();
        return new WayBack(
                new WayBack.Direction(forward.reading(), target),
                new WayBack.Direction(settingsOf(back).reading(), Objects.requireNonNull(TargetOptions.settings(back))),
                mirror,
                threads,
                pausePoints);
    }

    private CaptureSettings settingsOf(MySqlCdcConfiguration options) {
        try {
            return Settings.of(name, options, context);
        } catch (GeneralSecurityException | IOException e) {
            throw new CaptureException("A key store for TLS cannot be read: " + e, e);
        }
    }

    private MySqlCdcConfiguration exchanged(Mirror mirror) {
        MySqlCdcConfiguration back = given.copy();
        ExchangedServers.exchange(forward.source(), target, back);
        back.setReverse(true);
        back.setTables(mirror.tables());
        back.setExcludeTables(mirror.excludeTables());
        back.setTargetNames(mirror.targetNames());
        back.setTargetCase(TargetCase.KEEP);
        back.setTargetTypes(null);
        back.setSnapshotMode(SnapshotMode.NO_DATA);
        back.setStartPosition(null);
        back.setOnExistingRows(OnExistingRows.FAIL);
        back.setOnUnfitValue(OnUnfitValue.FAIL);
        return back;
    }
}
