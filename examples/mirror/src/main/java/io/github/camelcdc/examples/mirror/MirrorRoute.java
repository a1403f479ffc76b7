package io.github.camelcdc.examples.mirror;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.builder.RouteBuilder;

/** Keeps tables on a second MySQL equal to those on the first. The second also holds the progress. */
public final class MirrorRoute extends RouteBuilder {
    private static final String SOURCE = "host={{source.host}}&port={{source.port:3306}}"
            + "&username={{source.username}}&password=RAW({{source.password:}})"
            + "&tables={{tables}}&excludeTables={{?exclude}}&snapshotMode=whenNeeded";
    private static final String TARGET =
            "targetUrl=jdbc:mysql://{{target.host}}:{{target.port:3306}}/{{target.database:}}"
                    + "&targetUsername={{target.username}}&targetPassword=RAW({{target.password:}})";

    @Override
    public void configure() {
        String target = TARGET + "&onExistingRows={{existing.rows:" + existingRows() + "}}";
        from("mysql-cdc:mirror?" + SOURCE + "&" + target).to("mysql-cdc:mirror?action=apply");
    }

    /** A checkpoint in a file shows that an earlier release of this mirror wrote the target's rows. */
    private String existingRows() {
        String directory = getContext().resolvePropertyPlaceholders("{{checkpoint.directory:mysql-cdc-checkpoints}}");
        return Files.exists(Path.of(directory, "mirror.json")) ? "repair" : "fail";
    }
}
