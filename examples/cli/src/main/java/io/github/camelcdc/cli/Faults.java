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
        return inCommandTerms(Objects.requireNonNullElseGet(fault.getMessage(), fault::toString));
    }

    /**
     * Rewrites a message of the component, which speaks of routes and URI options, in terms of arguments and
     * environment variables.
     */
    static String inCommandTerms(String message) {
        return message.replaceFirst("^Capture \\S+: ", "")
                .replaceFirst("^the route failed (.*?) with (?:[\\w$]+\\.)+[\\w$]+: ", "Could not write $1: ")
                .replaceFirst("\\. The capture stops, as onRouteFailure=stop asks.*", "")
                .replace(
                        "username and password (in a URI, write password=RAW(...))",
                        "the user in --source and the password in " + Passwords.variableInUse("SOURCE_PASSWORD"))
                .replaceFirst("\\w+Supplier gave no password: [\\w.]+: ", "")
                .replace("the option host", "the host in --source")
                .replace(
                        "targetUsername and targetPassword",
                        "the user in --target and the password in " + Passwords.variableInUse("TARGET_PASSWORD"))
                .replace("targetUrl", "--target")
                .replace(
                        "No capture is running; start it, let it catch up, and ask again",
                        "No sync is running. Start one, let it catch up, and run cutover again")
                .replace("Start that capture first, or give the name,", "Run sync first, or give the --name,")
                .replace("Start the capture with reverse=true first", "Run sync --reverse first")
                .replace("writes up with action=repair", "writes up with verify --reverse --repair")
                .replace("without reverse", "without --reverse")
                .replace("acceptLosses=", "--accept ")
                .replace("acceptLosses", "--accept")
                .replace("use its name and checkpointTable", "use its --name and checkpointTable")
                .replace("another capture name", "another --name")
                .replace("Restart the capture,", "Restart the sync,")
                .replace("action=verify", "verify")
                .replace("action=repair", "verify --repair");
    }

    /** Hides the passwords in arguments that are quoted back to the user. */
    static String withoutSecrets(String message) {
        return message.replaceAll("(?s)(://[^:/@' ]*:)((?!', ').)*@", "$1***@")
                .replaceAll("(?is)(['?&][\\w.-]*(?:password|maskSecret)(?:=|', ')|'-p)((?!', ').)*'", "$1***'");
    }
}
