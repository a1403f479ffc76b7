package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.monitoring.Monitoring;
import io.github.camelcdc.mysql.model.CaptureStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** The {@code mysql-cdc:} component. It knows its consumers by name, so that producers can reach them. */
@Component("mysql-cdc")
public final class MySqlCdcComponent extends DefaultComponent {
    private final Map<String, MySqlCdcConsumer> consumers = new ConcurrentHashMap<>();
    private final Map<String, Verifying> verifyingForJmx = new ConcurrentHashMap<>();
    private final Monitoring monitoring = new Monitoring(this::statusesInContext);

    @Metadata(label = "advanced")
    private MySqlCdcConfiguration configuration = new MySqlCdcConfiguration();

    public MySqlCdcConfiguration getConfiguration() {
        return configuration;
    }

    /** All options as one object: the defaults of the component's endpoints. */
    public void setConfiguration(MySqlCdcConfiguration configuration) {
        this.configuration = configuration;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> parameters) throws Exception {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException(
                    "The URI needs a name for the capture, as in mysql-cdc:shop?tables=shop.*");
        }
        return configured(UriOptions.withoutSecrets(uri), name, configuration, parameters);
    }

    /** The endpoint of the consumer with this name, whether or not its route has ever started. */
    Optional<MySqlCdcEndpoint> consumedEndpoint(String name) {
        return Stream.concat(
                        Stream.ofNullable(consumer(name)).map(MySqlCdcConsumer::getEndpoint),
                        getCamelContext().getEndpoints().stream())
                .filter(MySqlCdcEndpoint.class::isInstance)
                .map(MySqlCdcEndpoint.class::cast)
                .filter(other -> other.getName().equals(name)
                        && other.getComponent().equals(this)
                        && !other.hasAction()
                        && Settings.isSet(other.getConfiguration().getTables()))
                .findFirst();
    }

    /**
     * The options of the consumer with this name, or else the component's, overridden by those in a producer's URI.
     *
     * @param asking the producer's endpoint; null for JMX
     */
    MySqlCdcConfiguration optionsOf(String name, @Nullable MySqlCdcEndpoint asking) throws Exception {
        Optional<MySqlCdcConfiguration> consumed = consumedEndpoint(name).map(MySqlCdcEndpoint::getConfiguration);
        if (asking == null) {
            return consumed.orElse(configuration);
        }
        return consumed.isEmpty()
                ? asking.getConfiguration()
                : configured(asking.getEndpointUri(), name, consumed.get(), asking.uriOptions())
                        .getConfiguration();
    }

    private MySqlCdcEndpoint configured(
            String uri, String name, MySqlCdcConfiguration base, Map<String, Object> parameters) throws Exception {
        MySqlCdcEndpoint endpoint = new MySqlCdcEndpoint(uri, this, name, base.copy(), parameters);
        UriOptions.prepare(getCamelContext(), endpoint.getConfiguration(), parameters);
        setProperties(endpoint, parameters);
        UriOptions.dropMaskKeyIfStartWillFail(uri, endpoint.getConfiguration(), parameters);
        UriOptions.refuseUnknown(parameters.keySet());
        return endpoint;
    }

    /**
     * Registers a starting consumer. It stays registered after its stop, to give its last status, until another of the
     * same name starts.
     */
    void register(String name, MySqlCdcConsumer consumer) {
        consumers.compute(name, (unused, other) -> {
            if (other != null && !other.equals(consumer) && !other.isStopped() && other.holdsCapture()) {
                throw new IllegalStateException("Another route already consumes mysql-cdc:" + name
                        + ". The name identifies the checkpoint, so give each capture its own");
            }
            return consumer;
        });
        Verifying verifying = verifyingForJmx.computeIfAbsent(name, unused -> new Verifying(this, name, null));
        monitoring.show(getCamelContext(), name, actions(name), verifying);
    }

    private List<CaptureStatus> statusesInContext() {
        CamelContext context = getCamelContext();
        return context.getComponentNames().stream()
                .map(context::hasComponent)
                .filter(MySqlCdcComponent.class::isInstance)
                .flatMap(component -> ((MySqlCdcComponent) component).monitoring.statuses().stream())
                .toList();
    }

    @Override
    protected void doStop() throws Exception {
        monitoring.clear();
        verifyingForJmx.values().forEach(Verifying::stop);
        super.doStop();
    }

    @Nullable
    MySqlCdcConsumer consumer(String name) {
        return consumers.get(name);
    }

    Actions actions(String name) {
        return new Actions(name, () -> consumer(name));
    }
}
