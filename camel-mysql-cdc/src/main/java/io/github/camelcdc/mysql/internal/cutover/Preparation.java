package io.github.camelcdc.mysql.internal.cutover;

import static java.util.Objects.requireNonNull;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.binlog.position.Offset;
import io.github.camelcdc.mysql.internal.sync.product.HandoverPlan;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.LossKind;
import io.github.camelcdc.mysql.internal.verify.RunningComparison;
import io.github.camelcdc.mysql.internal.verify.TablePairs;
import io.github.camelcdc.mysql.internal.verify.VerifySession;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a {@link Handover} whose losses are accepted and whose steps the account may take. It plans anew only if a
 * definition has changed on either side. One thread uses it.
 */
final class Preparation {
    private final VerifySession session;
    private final RunningComparison rows;
    private final Set<LossKind> accepted;
    private final boolean ahead;
    private @Nullable Handover handover;
    private List<Loss> unseen = List.of();
    private List<Loss> writable = List.of();
    private Set<String> parts = Set.of();
    private long schemaChanges;
    private long redefinitions;

    /** The target's position before the plan was made, or before its proofs were last run. */
    private Offset provenAt;

    private boolean provenOnce;
    private Duration repeatedProofs = Duration.ZERO;

    /** @param ahead whether the source is still written */
    Preparation(VerifySession session, RunningComparison rows, Set<LossKind> accepted, boolean ahead) {
        this.session = session;
        this.rows = rows;
        this.accepted = accepted;
        this.ahead = ahead;
        this.provenAt = session.sides().target().latest().position();
    }

    Handover handover() {
        return requireNonNull(handover);
    }

    /** The losses whose cause lies on the source alone. */
    List<Loss> ofSource() {
        return Stream.concat(writable.stream(), unseen.stream()).toList();
    }

    /**
     * Returns true if the source is read-only, or if the loss {@code writable} is accepted.
     *
     * @param openEarlier the source's transactions that had uncommitted changes a while ago
     */
    boolean checkWritable(Set<String> openEarlier) {
        writable = SourceLosses.writable(session.source(), openEarlier);
        return Losses.blocking(writable, accepted).isEmpty();
    }

    /** Whether other captures copy other rows of the same source tables. */
    boolean hasOtherParts() {
        return !parts.isEmpty();
    }

    void forgetWritable() {
        writable = List.of();
    }

    void requireAccepted() {
        Losses.requireAccepted(
                Stream.concat(handover().losses().stream(), ofSource().stream()).toList(), accepted);
    }

    /**
     * Plans the hand-over, or refuses. Returns false instead of refusing if the source's schema has changed meanwhile: the caller must then plan again.
     *
     * @param schemaChangesApplied what {@link RunningComparison#schemaChanges} gave before the target last caught up
     */
    boolean plan(long schemaChangesApplied, long targetRedefinitions) {
        schemaChanges = schemaChangesApplied;
        redefinitions = targetRedefinitions;
        try {
            planOnce();
            // Early steps cost a second plan, and shorten no pause once the source is read-only.
            if (ahead
                    && !SourceLosses.isReadOnly(session.source())
                    && !hasSourceChanged()
                    && handover().takeEarlySteps(this::hasSourceChanged)) {
                requireAccepted();
                planOnce();
            }
            return true;
        } catch (CutoverRefusedException | CaptureException e) {
            if (!ahead || e instanceof UnavailableException || !hasSourceChanged()) {
                throw e;
            }
            return false;
        }
    }

    /** Whether no definition has changed since the plan, as far as the two servers have been watched. */
    boolean isCurrent(long targetRedefinitions) {
        return schemaChanges == rows.schemaChanges() && redefinitions == targetRedefinitions;
    }

    /** Checks what the plan assumes of the rows and of the stored objects. Returns false if it must be made anew. */
    boolean prove() {
        Offset since = provenAt;
        boolean first = !provenOnce;
        provenAt = session.sides().target().latest().position();
        provenOnce = true;
        Predicate<HandoverPlan.Proof> outdated = proof ->
                proof.tables().stream().anyMatch(table -> rows.hasChangedAfter(table, since, proof.keptBySource()));
        Set<HandoverPlan.Proof> repeated =
                Set.copyOf(handover().proofs().stream().filter(outdated).toList());
        long began = System.nanoTime();
        boolean holds = handover().hasSameObjects() && handover().prove(repeated::contains);
        repeatedProofs = Duration.ofNanos(System.nanoTime() - began);
        holds = holds && handover().prove(proof -> first && proof.loss() != null && !repeated.contains(proof));
        requireAccepted();
        return holds;
    }

    /** How long the last {@link #prove} took for the tables that keep changing. */
    Duration repeatedProofs() {
        return repeatedProofs;
    }

    private void planOnce() {
        provenAt = session.sides().target().latest().position();
        provenOnce = false;
        unseen = SourceLosses.unseen(
                session.source(),
                session.connection().options().tables(),
                Stream.concat(
                                session.tablesAtStart().stream(),
                                session
                                        .connection()
                                        .selection()
                                        .captured(session.sides()
                                                .target()
                                                .latest()
                                                .definitions())
                                        .stream())
                        .distinct()
                        .toList());
        Handover planned = Handover.plan(session, ahead);
        handover = planned;
        requireAccepted();
        planned.requireGrants();
        parts = session.pairs().otherParts().stream()
                .map(TablePairs.OtherPart::capture)
                .collect(Collectors.toSet());
        planned.requireNoOtherWriter(parts);
        planned.rehearse();
        requireAccepted();
    }

    private boolean hasSourceChanged() {
        session.sides().binlog().fence();
        return schemaChanges != rows.schemaChanges();
    }
}
