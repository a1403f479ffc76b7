package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcComponent;
import io.github.camelcdc.mysql.MySqlCdcConfiguration;
import io.github.camelcdc.mysql.MySqlCdcEndpoint;
import io.github.camelcdc.mysql.MySqlCdcInspector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a command's settings into an endpoint, and refuses wrong ones before anything connects or prompts. */
final class Endpoints {
    private static final Map<String, BiConsumer<MySqlCdcConfiguration, String>> SECRETS = Map.of(
            "password", MySqlCdcConfiguration::setPassword,
            "targetpassword", MySqlCdcConfiguration::setTargetPassword,
            "masksecret", MySqlCdcConfiguration::setMaskSecret);

    private Endpoints() {}

    /** The component's configuration holds the command's defaults, which the settings override. */
    static MySqlCdcEndpoint create(MySqlCdcComponent component, CaptureOptions options, @Nullable Address target)
            throws Exception {
        String name = options.name();
        List<Setting> all = options.endpointOptions().all();
        List<Setting> taken = options.taken(
                target != null || all.stream().anyMatch(option -> option.key().equals("targeturl")));
        boolean withSource = options.purpose() != Purpose.STEER
                || component.getConfiguration().isReverse();
        if (withSource) {
            setSource(component.getConfiguration(), options.source(), options.tables());
        }
        if (target != null) {
            setTarget(component.getConfiguration(), target);
        }
        MySqlCdcEndpoint endpoint;
        try {
            // The first endpoint only checks the values, also those that the file holds for other commands.
            bind(component, name, all);
            endpoint = bind(component, name, taken);
            requireUsers(endpoint.getConfiguration(), withSource, target);
            if (withSource) {
                var unused = new MySqlCdcInspector(endpoint);
            }
        } catch (IllegalArgumentException e) {
            List<Setting> named = new ArrayList<>(all);
            options.inFile("tables")
                    .filter(tables -> tables.value().equals(options.tables()))
                    .ifPresent(named::add);
            throw EndpointOptions.located(e, named);
        }
        all.stream()
                .filter(option -> option.place() == null && !taken.contains(option))
                .forEach(
                        option -> Messages.line("Only the sync uses " + option.name() + ", so it has no effect here."));
        if (withSource) {
            Passwords.fillSource(endpoint.getConfiguration(), options.source());
        }
        if (target != null) {
            Passwords.fillTarget(endpoint.getConfiguration(), target);
        }
        return endpoint;
    }

    /** The addresses and the tables go into no URI, so no character in them has a meaning to Camel. */
    private static void setSource(MySqlCdcConfiguration configuration, Address source, String tables) {
        if (source.kind() != Address.Kind.MYSQL) {
            throw new IllegalArgumentException(
                    "--source must be a MySQL or a MariaDB; PostgreSQL can only be the target");
        }
        configuration.setHost(source.host());
        configuration.setPort(source.port());
        configuration.setUsername(source.user());
        configuration.setTables(tables);
    }

    private static void setTarget(MySqlCdcConfiguration configuration, Address target) {
        if (target.kind() == Address.Kind.POSTGRESQL && target.database().isEmpty()) {
            throw new IllegalArgumentException("--target needs a database, as in postgresql://etl@dw/shop");
        }
        configuration.setTargetUrl(target.jdbcUrl());
        configuration.setTargetUsername(target.user());
    }

    private static MySqlCdcEndpoint bind(MySqlCdcComponent component, String name, List<Setting> options)
            throws Exception {
        Map<String, Object> parameters = new LinkedHashMap<>();
        options.stream()
                .filter(option -> !isLiteral(option))
                .forEach(option -> parameters.put(OptionGroup.spelled(option.name()), option.value()));
        MySqlCdcEndpoint endpoint = (MySqlCdcEndpoint) component.createEndpoint("mysql-cdc://" + name, parameters);
        options.stream()
                .filter(Endpoints::isLiteral)
                .forEach(option -> SECRETS.getOrDefault(option.key(), MySqlCdcConfiguration::setRowFilters)
                        .accept(endpoint.getConfiguration(), option.value()));
        return endpoint;
    }

    /**
     * Whether the value must bypass Camel, which reads braces as a placeholder and a leading # as a bean's name, and quotes the value
     * if it finds neither.
     */
    private static boolean isLiteral(Setting option) {
        boolean misread = option.value().matches("(?s)#.*|.*\\{\\{(?!\\w+:.*}}).*");
        return option.key().equals("rowfilters") || (SECRETS.containsKey(option.key()) && misread);
    }

    private static void requireUsers(
            MySqlCdcConfiguration configuration, boolean withSource, @Nullable Address target) {
        if (withSource && configuration.getUsername() == null) {
            throw new IllegalArgumentException("--source needs a user before its host, as in mysql://cdc@db");
        }
        if (target != null
                && configuration.getTargetUsername() == null
                && !target.query().matches("(.*&)?user=.*")) {
            throw new IllegalArgumentException("--target needs a user before its host, as in mysql://etl@db2");
        }
    }
}
