package io.github.camelcdc.cli;

import java.util.Objects;
import org.apache.camel.CamelException;
import org.apache.camel.RuntimeCamelException;

/** Words an error for a user of the command line, who has written no route. */
final class Faults {
    private Faults() {}

    /** The first message beneath Camel's wrappers, which name only the route or the endpoint. */
    static String describe(Throwable fault) {
        Throwable cause = fault.getCause();
        if (cause != null && (fault instanceof RuntimeCamelException || fault instanceof CamelException)) {
            return describe(cause);
        }
        if (fault instanceof OutOfMemoryError) {
            return fault + ". Give the JVM more heap, as in JAVA_OPTS=-Xmx2g";
        }
        return Advice.of(Objects.requireNonNullElseGet(fault.getMessage(), fault::toString));
    }

    /** Hides the passwords in arguments that are quoted back to the user. */
    static String withoutSecrets(String message) {
        return message.replaceAll("(?s)(://[^:/@' ]*:)((?!', ').)*@", "$1***@")
                .replaceAll("(?is)(['?&][\\w.-]*(?:password|maskSecret)(?:=|', ')|'-p)((?!', ').)*'", "$1***'");
    }
}
