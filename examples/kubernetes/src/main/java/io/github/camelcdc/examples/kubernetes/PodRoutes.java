package io.github.camelcdc.examples.kubernetes;

import com.mysql.cj.jdbc.MysqlDataSource;
import io.github.camelcdc.mysql.MySqlCdcComponent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.component.kubernetes.KubernetesConfiguration;
import org.apache.camel.component.kubernetes.cluster.KubernetesClusterService;
import org.apache.camel.support.cluster.RebalancingCamelClusterService;

/** What every pod runs: one route for each part, of which Camel's cluster service starts this pod's share. */
public final class PodRoutes extends RouteBuilder {
    @Override
    public void configure() throws Exception {
        Duration lease = Duration.ofSeconds(Long.parseLong(setting("lease.seconds:15")));
        RebalancingCamelClusterService cluster =
                new RebalancingCamelClusterService(getContext(), kubernetes(lease), lease.toMillis() / 4);
        getContext().addService(cluster);

        MysqlDataSource checkpoints = new MysqlDataSource();
        checkpoints.setUrl(setting("checkpoint.url"));
        bindToRegistry("checkpoints", checkpoints);

        // On the component, the password is in no URI that Camel could print.
        getContext()
                .getComponent("mysql-cdc", MySqlCdcComponent.class)
                .getConfiguration()
                .setPassword(setting("source.password:"));
        getContext().addRoutes(new PartTemplate());
        List<String> parts = new ArrayList<>();
        for (String filter : filtersIn(setting("parts"))) {
            String part = setting("pod.app") + '-' + (parts.size() + 1);
            TemplatedRouteBuilder.builder(getContext(), "part")
                    .routeId(part)
                    .parameter("part", part)
                    .parameter("filter", filter)
                    .add();
            parts.add(part);
        }

        from("timer:watchdog?period=" + lease.toMillis() / 4)
                .process(new Watchdog(cluster, parts, lease.multipliedBy(4)));
        getContext().addService(new Probe(setting("pod.ip"), Integer.parseInt(setting("probe.port:8080"))));
    }

    /** Skips blank lines. A part with an empty filter would deliver and truncate the rows of all other parts. */
    static List<String> filtersIn(String lines) {
        return lines.lines().filter(line -> !line.isBlank()).toList();
    }

    private KubernetesClusterService kubernetes(Duration lease) {
        // The URL "local" means the cluster that this pod runs in, with the pod's service account.
        KubernetesConfiguration api = new KubernetesConfiguration();
        api.setMasterUrl(setting("kubernetes.url"));
        api.setOauthToken(setting("kubernetes.token:"));
        api.setCaCertFile(setting("kubernetes.certificate:"));

        KubernetesClusterService service = new KubernetesClusterService(getContext(), api);
        service.setPodName(setting("pod.name"));
        service.setKubernetesResourcesNamespace(setting("pod.namespace"));
        service.setClusterLabels(Map.of("app", setting("pod.app")));
        service.setLeaseDurationMillis(lease.toMillis());
        service.setRenewDeadlineMillis(lease.toMillis() * 7 / 8);
        service.setRetryPeriodMillis(lease.toMillis() / 4);
        return service;
    }

    private String setting(String name) {
        return getContext().resolvePropertyPlaceholders("{{" + name + "}}");
    }
}
