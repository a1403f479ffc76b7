package io.github.camelcdc.mysql.internal.source;

import io.github.camelcdc.mysql.internal.table.TableFilter;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.List;

/** Answers the questions of a table filter that must explain why one of its entries matches nothing. */
public record SourceHost(Source source) implements TableFilter.Host {
    @Override
    public String address() {
        return source.settings().address();
    }

    @Override
    public List<TableId> tables() {
        return names("TABLE_TYPE <> 'VIEW'");
    }

    @Override
    public List<TableId> views() {
        return names("TABLE_TYPE = 'VIEW'");
    }

    @Override
    public String grantSelect(String on) {
        return Privileges.grant(source, "SELECT", on);
    }

    private List<TableId> names(String condition) {
        return source.query(connection -> Sql.list(
                connection,
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE " + condition,
                row -> new TableId(row.getString(1), row.getString(2))));
    }
}
