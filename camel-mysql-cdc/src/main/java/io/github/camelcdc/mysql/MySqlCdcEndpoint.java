package io.github.camelcdc.mysql;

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

    @UriPath(description = "Identifies the capture and its checkpoint.")
    @Metadata(required = true)
    private final String name;

    @UriParam
    private final MySqlCdcConfiguration configuration;

    MySqlCdcEndpoint(String uri, MySqlCdcComponent component, String name, MySqlCdcConfiguration configuration) {
        super(uri, component);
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
