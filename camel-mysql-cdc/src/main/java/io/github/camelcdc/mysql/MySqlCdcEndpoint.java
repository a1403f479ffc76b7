package io.github.camelcdc.mysql;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;

/** Copy MySQL tables in parallel chunks, and follow their changes in the binlog. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "mysql-cdc",
        title = "MySQL CDC",
        syntax = "mysql-cdc:name",
        category = Category.DATABASE,
        headersClass = MySqlCdcConstants.class)
public final class MySqlCdcEndpoint extends DefaultEndpoint {
    private final MySqlCdcComponent owner;
    private final Map<String, Object> uriOptions;

    @UriPath(description = "Identifies the capture and its checkpoint.")
    @Metadata(required = true)
    private final String name;

    @UriParam
    private final MySqlCdcConfiguration configuration;

    MySqlCdcEndpoint(
            String uri,
            MySqlCdcComponent component,
            String name,
            MySqlCdcConfiguration configuration,
            Map<String, Object> uriOptions) {
        super(uri, component);
        this.uriOptions = new LinkedHashMap<>(uriOptions);
        this.owner = component;
        this.name = name;
        this.configuration = configuration;
    }

    public String getName() {
        return name;
    }

    public MySqlCdcConfiguration getConfiguration() {
        return configuration;
    }

    /** A copy of the options as the URI gave them. */
    Map<String, Object> uriOptions() {
        return new LinkedHashMap<>(uriOptions);
    }

    /** Whether the URI is a producer's. */
    boolean hasAction() {
        return uriOptions.containsKey("action");
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        MySqlCdcConsumer consumer =
                new MySqlCdcConsumer(this, processor, owner, Settings.of(name, configuration, getCamelContext()));
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public Producer createProducer() {
        return new MySqlCdcProducer(this, owner);
    }
}
