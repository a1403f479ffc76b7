package io.github.camelcdc.examples.kubernetes;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.Phase;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.cluster.CamelClusterService;
import org.apache.camel.cluster.CamelClusterView;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Restarts what Camel leaves stuck. It never decides who leads.
 *
 * <ul>
 *   <li>Camel stops watching a lease for good if one renewal fails, so a part without a leader is watched anew.
 *   <li>{@code master:} tries only once to start a consumer. It may also start one just after its lease is lost, which
 *       takes the checkpoint from the rightful capture. So a route is restarted if it runs without its lease, or holds
 *       the lease without running.
 * </ul>
 */
final class Watchdog implements Processor {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final Set<Phase> IDLE = Set.of(Phase.STANDBY, Phase.FAILED);

    private final CamelClusterService cluster;
    private final List<String> parts;
    private final Duration patience;
    private final Map<String, Phase> phases = new HashMap<>();
    private final Map<String, Sighting> sightings = new HashMap<>();

    private enum State {
        SOUND,
        NO_LEADER,
        LEADS_WITHOUT_CAPTURE,
        CAPTURES_WITHOUT_LEASE
    }

    private record Sighting(State state, long sinceNanos) {}

    /** @param patience longer than a part takes to move from one pod to another */
    Watchdog(CamelClusterService cluster, List<String> parts, Duration patience) {
        this.cluster = cluster;
        this.parts = parts;
        this.patience = patience;
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        CamelContext context = exchange.getContext();
        try (ProducerTemplate template = context.createProducerTemplate()) {
            for (String part : parts) {
                State state = stateOf(part, template);
                if (hasLasted(part, state) && state != State.SOUND) {
                    sightings.remove(part);
                    restart(context, part, state);
                }
            }
        }
    }

    private State stateOf(String part, ProducerTemplate template) throws Exception {
        CaptureStatus status = template.requestBody("mysql-cdc:" + part + "?action=status", null, CaptureStatus.class);
        if (phases.put(part, status.phase()) != status.phase()) {
            LOG.info("{} is in the phase {}", part, status.phase());
        }
        boolean captures = !IDLE.contains(status.phase());
        CamelClusterView view = cluster.getView(part);
        try {
            if (captures != view.getLocalMember().isLeader()) {
                return captures ? State.CAPTURES_WITHOUT_LEASE : State.LEADS_WITHOUT_CAPTURE;
            }
            return view.getLeader().isPresent() ? State.SOUND : State.NO_LEADER;
        } finally {
            cluster.releaseView(view);
        }
    }

    private boolean hasLasted(String part, State state) {
        long now = System.nanoTime();
        Sighting first =
                sightings.merge(part, new Sighting(state, now), (old, next) -> old.state() == state ? old : next);
        return now - first.sinceNanos() > patience.toNanos();
    }

    private void restart(CamelContext context, String part, State state) throws Exception {
        LOG.warn("Restarting {}, which has been in the state {} for {} s", part, state, patience.toSeconds());
        if (state == State.NO_LEADER) {
            cluster.stopView(part);
            cluster.startView(part);
        } else {
            context.getRouteController().stopRoute(part);
            context.getRouteController().startRoute(part);
        }
    }
}
