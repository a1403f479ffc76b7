package io.github.camelcdc.mysql.springboot;

import io.github.camelcdc.mysql.MySqlCdcComponent;
import org.apache.camel.spi.ComponentCustomizer;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Sets the options of the {@code mysql-cdc} component from {@code camel.component.mysql-cdc.*}. */
@AutoConfiguration
@ConditionalOnProperty(prefix = Option.PREFIX, name = Option.ENABLED, matchIfMissing = true)
public final class MySqlCdcAutoConfiguration {
    @Bean
    ComponentCustomizer mysqlCdcComponentCustomizer(Environment environment) {
        return ComponentCustomizer.forType(MySqlCdcComponent.class, new ComponentProperties(environment)::applyTo);
    }
}
