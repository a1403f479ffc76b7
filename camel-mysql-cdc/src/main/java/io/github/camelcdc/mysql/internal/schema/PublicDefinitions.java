package io.github.camelcdc.mysql.internal.schema;

import io.github.camelcdc.mysql.model.TableDefinition;
import io.github.camelcdc.mysql.model.TableDefinition.Column;
import io.github.camelcdc.mysql.model.TableDefinition.ForeignKey;
import io.github.camelcdc.mysql.model.TableDefinition.Index;
import java.util.Arrays;

/** Makes the definition that routes see from the tracked one. In this file the short names are the public types. */
public final class PublicDefinitions {
    private PublicDefinitions() {}

    /** Builds a new definition with each call. What an incomplete one lacks is left empty. */
    public static TableDefinition of(io.github.camelcdc.mysql.internal.schema.TableDefinition table) {
        return new TableDefinition(
                table.id().database(),
                table.id().table(),
                table.columns().stream().map(PublicDefinitions::column).toList(),
                Arrays.stream(table.keyColumns())
                        .mapToObj(place -> table.columns().get(place).name())
                        .toList(),
                table.indexes().stream().map(PublicDefinitions::index).toList(),
                table.foreignKeys().stream().map(PublicDefinitions::foreignKey).toList(),
                table.collation(),
                table.engine());
    }

    private static Column column(io.github.camelcdc.mysql.internal.schema.Column column) {
        ColumnDetails details = column.details();
        ColumnExtras extras = column.extras();
        // An older checkpoint has only the normal form of a generated column's expression.
        String generation = extras.generationSql() != null ? extras.generationSql() : column.generation();
        return new Column(
                column.name(),
                SqlTypes.print(column),
                column.nullable(),
                column.charset(),
                column.collation(),
                extras.defaultValue(),
                extras.onUpdate(),
                generation,
                extras.stored(),
                column.autoIncrement(),
                details != null && details.invisible(),
                extras.srid());
    }

    private static Index index(io.github.camelcdc.mysql.internal.schema.Index index) {
        Index.Kind kind = Index.Kind.valueOf(index.kind().name());
        var functional = index.functional();
        if (functional == null) {
            return new Index(
                    index.name(),
                    index.unique(),
                    kind,
                    index.parts().stream()
                            .map(part -> new Index.Part(part.column(), null, part.prefix(), part.descending()))
                            .toList());
        }
        return new Index(
                index.name(),
                functional.unique(),
                kind,
                functional.parts().stream()
                        .map(part -> part.expression()
                                ? new Index.Part(null, part.text(), 0, part.descending())
                                : new Index.Part(part.text(), null, part.prefix(), part.descending()))
                        .toList());
    }

    private static ForeignKey foreignKey(io.github.camelcdc.mysql.internal.schema.ForeignKey key) {
        return new ForeignKey(
                key.name(),
                key.columns(),
                key.parent().database(),
                key.parent().table(),
                key.parentColumns(),
                ForeignKey.Action.valueOf(key.onDelete().name()),
                ForeignKey.Action.valueOf(key.onUpdate().name()));
    }
}
