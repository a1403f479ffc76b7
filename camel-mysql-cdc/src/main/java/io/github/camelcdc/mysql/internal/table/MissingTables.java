package io.github.camelcdc.mysql.internal.table;

import java.util.List;

/** Says why an entry of {@code tables} matches no table, and what to do about it. */
final class MissingTables {
    private MissingTables() {}

    /**
     * Suggests why an entry matches no table. It searches the whole server, since the intended table may be in a
     * database that no entry matches.
     */
    static String advice(NamePattern pattern, TableFilter.Host host) {
        List<TableId> tables = host.tables().stream()
                .filter(table -> !TableFilter.isSystem(table.database()))
                .toList();
        if (pattern.database().isLiteral()
                && TableFilter.isSystem(pattern.database().toString())) {
            return "The server's own schemas cannot be captured";
        }
        String otherCase = pattern.adviceOnCase(tables);
        if (otherCase != null) {
            return otherCase;
        }
        if (host.views().stream()
                .anyMatch(view -> !TableFilter.isSystem(view.database()) && pattern.matches(view, true))) {
            return "It matches a view, which has no changes of its own; name the tables behind it";
        }
        String near = Names.nearest(
                pattern.plain(),
                tables.stream()
                        .map(table -> table.database()
                                + '.'
                                + (pattern.table().isLiteral() ? table.table() : pattern.table()))
                        .filter(name -> !name.equals(pattern.plain()))
                        .toList());
        String on = !pattern.database().isLiteral()
                ? "*.*"
                : pattern.table().isLiteral()
                        ? pattern.asTable().quoted()
                        : Names.quote(pattern.database().toString()) + ".*";
        return (near == null ? "" : "Did you mean " + near + "? ")
                + (pattern.text().contains("%") ? "The wildcard is *, not %. " : "")
                + "If it does exist, the account cannot see it. Run: " + host.grantSelect(on);
    }
}
