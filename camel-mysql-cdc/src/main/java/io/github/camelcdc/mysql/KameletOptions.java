package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.model.OutputFormat;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** Reads what the source Kamelet's template cannot say as a plain URI. It must pass a parameter that it wraps in RAW(...)
 * even when the property is unset, and cannot make one default depend on another property, so it passes {@link #UNSET}.
 * It passes secrets in a bean, because RAW(...) ends at the first {@code )&} in a password.
 */
final class KameletOptions {
    private static final String UNSET = "kamelet-default";
    private static final String BEAN = "#bean:";

    private KameletOptions() {}

    /** Removes the unset parameters, so that the component's options apply. */
    static void resolve(CamelContext context, Map<String, Object> parameters, MySqlCdcConfiguration options) {
        takeSecrets(context, parameters, options);
        boolean formatUnset = UNSET.equals(parameters.get("outputFormat"));
        parameters.values().removeIf(UNSET::equals);
        boolean target = parameters.containsKey("targetUrl")
                || parameters.containsKey("targetDataSource")
                || Settings.isSet(options.getTargetUrl())
                || options.getTargetDataSource() != null;
        if (formatUnset && !target) {
            // Most sinks of a Pipe take text.
            parameters.put("outputFormat", OutputFormat.JSON);
        }
    }

    private static void takeSecrets(
            CamelContext context, Map<String, Object> parameters, MySqlCdcConfiguration options) {
        if (parameters.get("password") instanceof String text
                && text.startsWith(BEAN)
                && context.getRegistry().lookupByName(text.substring(BEAN.length()))
                        instanceof MySqlCdcConfiguration secrets) {
            parameters.remove("password");
            setIfGiven(secrets.getPassword(), options::setPassword);
            setIfGiven(secrets.getTargetPassword(), options::setTargetPassword);
            setIfGiven(secrets.getMaskSecret(), options::setMaskSecret);
        }
    }

    private static void setIfGiven(@Nullable String value, Consumer<String> setter) {
        if (value != null && !value.equals(UNSET)) {
            setter.accept(value);
        }
    }
}
