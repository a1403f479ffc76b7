package io.github.camelcdc.mysql.internal.capture.stream;

import io.github.camelcdc.mysql.internal.capture.ledger.TablePolicy;
import io.github.camelcdc.mysql.model.OnUnloggedChange;
import io.github.camelcdc.mysql.model.SnapshotMode;

/** The options that say what the stream does besides delivering changes. */
public record StreamSettings(SnapshotMode snapshotMode, boolean includeDdl, OnUnloggedChange onUnloggedChange) {
    public TablePolicy policy() {
        return new TablePolicy(onUnloggedChange, snapshotMode != SnapshotMode.NO_DATA);
    }
}
