package io.github.camelcdc.mysql.internal.sync.product;

import io.github.camelcdc.mysql.internal.table.TargetNames;
import io.github.camelcdc.mysql.model.OnExistingRows;
import io.github.camelcdc.mysql.model.OnUnfitValue;
import io.github.camelcdc.mysql.model.TargetCase;
import java.time.ZoneId;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The options of a target, checked. It has either a URL or a data source.
 * @param password asked at each connect; null if there is none, or it is in the URL
 * @param names the text of {@code targetNames}
 * @param types the text of {@code targetTypes}
 * @param zone {@code datetimeZone}, or null if it is not set
 * @param checkpointTable {@code table} or {@code database.table}
 * @param reverse whether this is the old server of a migration, to which the capture goes back
 */
public record TargetSettings(
        @Nullable String url,
        @Nullable String username,
        @Nullable Supplier<String> password,
        @Nullable DataSource dataSource,
        @Nullable String names,
        TargetCase letterCase,
        @Nullable String types,
        @Nullable ZoneId zone,
        OnExistingRows onExistingRows,
        OnUnfitValue onUnfitValue,
        String checkpointTable,
        boolean reverse) {

    public TargetNames parsedNames() {
        return reverse ? TargetNames.parseReverse(names) : TargetNames.parse(names);
    }

    /** The target as messages name it. A URL's account and properties are left out, since they may hold a password. */
    public String describe() {
        if (url == null) {
            return "targetDataSource";
        }
        // An @ may end an account or be part of a password among the properties, so nothing around it is safe to show.
        return url.contains("@") ? "targetUrl" : url.replaceFirst("(?s)[?;(].*", "");
    }

    @Override
    public String toString() {
        return describe();
    }
}
