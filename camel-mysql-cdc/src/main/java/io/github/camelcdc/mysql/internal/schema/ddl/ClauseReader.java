package io.github.camelcdc.mysql.internal.schema.ddl;

import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.github.camelcdc.mysql.internal.source.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Splits the body of CREATE TABLE or ALTER TABLE into clauses. One instance reads one body at a time. */
final class ClauseReader {
    /** The table options that take one value, with or without an equals sign, and that change nothing that we track. */
    private static final Set<String> OPTIONS = Set.of(("AUTO_INCREMENT AUTOEXTEND_SIZE AVG_ROW_LENGTH CHECKSUM COMMENT"
                    + " COMPRESSION CONNECTION DELAY_KEY_WRITE ENCRYPTION ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE"
                    + " MAX_ROWS MIN_ROWS PACK_KEYS PAGE_CHECKSUM PASSWORD ROW_FORMAT SECONDARY_ENGINE"
                    + " SECONDARY_ENGINE_ATTRIBUTE SEQUENCE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES"
                    + " STORAGE TABLE_CHECKSUM TABLESPACE TRANSACTIONAL UNION")
            .split(" ", -1));

    private final ColumnReader columns;
    private final List<Clause> clauses = new ArrayList<>();

    ClauseReader(Dialect dialect, SqlMode mode) {
        this.columns = new ColumnReader(dialect, mode);
    }

    List<Clause> createTable(List<Token> body) {
        clauses.clear();
        Tokens in = withoutPartitioning(body);
        if (!in.peek().isGroup()) {
            throw new DdlException("it lists no columns");
        }
        add(in);
        options(in);
        return List.copyOf(clauses);
    }

    List<Clause> createIndex(List<Token> definition, boolean replace) {
        Clause.AddKey add = KeyReader.read(new Tokens(definition));
        String name = add.key().name();
        return replace && name != null ? List.of(new Clause.DropKey(name, true), add) : List.of(add);
    }

    List<Clause> alterTable(List<Token> body, boolean ignore) {
        clauses.clear();
        if (ignore) {
            clauses.add(new Clause.Ignore());
        }
        Tokens in = withoutPartitioning(body);
        // ORDER BY and partition commands are not split at commas: they come last, and contain commas of their own.
        while (in.hasMore() && !in.startsWith("ORDER", "BY")) {
            if (PartitionReader.isCommand(in)) {
                Stream.ofNullable(PartitionReader.command(in)).forEach(clauses::add);
                break;
            }
            List<Token> tokens = in.until(",");
            in.accept(",");
            Tokens item = new Tokens(tokens);
            if (item.peek().isAny("ADD", "CHANGE", "MODIFY") && hasCheck(tokens)) {
                clauses.add(new Clause.AddCheck(constrainedNames(tokens)));
            } else if (tokens.stream().anyMatch(token -> token.is("UNION"))) {
                clauses.add(new Clause.ChangeRows("A new UNION of a MERGE table"));
            }
            if (!item.peek().isAny("RENAME", "ALGORITHM", "LOCK", "ENABLE", "DISABLE")) {
                clauses.add(new Clause.Untracked());
            }
            alteration(item);
        }
        return List.copyOf(clauses);
    }

    /**
     * Reads any partitioning clause, and returns the tokens before it. It is handled first because no comma separates
     * it from the previous clause.
     */
    private Tokens withoutPartitioning(List<Token> body) {
        List<Token> kept = new ArrayList<>();
        for (Tokens in = new Tokens(body); in.hasMore(); kept.add(in.next())) {
            if (in.accept("PARTITION", "BY")) {
                clauses.add(PartitionReader.partitionBy(in));
                break;
            }
            if (in.accept("REMOVE", "PARTITIONING")) {
                clauses.add(new Clause.PartitionBy("", "", List.of()));
                break;
            }
        }
        return new Tokens(kept);
    }

    /**
     * Whether a clause adds a CHECK constraint or a foreign key. Changing a column to JSON counts, because MariaDB
     * validates JSON with a CHECK constraint.
     */
    private static boolean hasCheck(List<Token> clause) {
        boolean redefines = !clause.get(0).is("ADD");
        return clause.stream()
                .flatMap(token -> Stream.concat(Stream.of(token), token.children().stream()))
                .anyMatch(token -> token.isAny("CHECK", "REFERENCES") || (redefines && token.is("JSON")));
    }

    /**
     * Returns the words that may name constrained columns: every word of a CHANGE or MODIFY clause, or for ADD, the
     * words in the parentheses after each CHECK and FOREIGN KEY.
     */
    private static List<String> constrainedNames(List<Token> clause) {
        if (!clause.get(0).is("ADD")) {
            return Expressions.names(clause);
        }
        List<Token> tokens = clause.stream()
                .flatMap(token -> Stream.concat(Stream.of(token), token.children().stream()))
                .toList();
        List<String> names = new ArrayList<>();
        boolean inConstraint = false;
        for (Token token : tokens) {
            if (inConstraint && token.isGroup()) {
                names.addAll(Expressions.names(token.children()));
            }
            inConstraint = token.isAny("CHECK", "FOREIGN") || (inConstraint && !token.isGroup());
        }
        return names;
    }

    private void alteration(Tokens in) {
        if (in.accept("ADD")) {
            add(in);
        } else if (in.accept("DROP")) {
            drop(in);
        } else if (in.peek().isAny("CHANGE", "MODIFY")) {
            boolean renames = in.next().is("CHANGE");
            in.accept("COLUMN");
            boolean ifExists = in.accept("IF", "EXISTS");
            String oldName = columnName(in);
            clauses.addAll(columns.change(oldName, renames ? columnName(in) : oldName, in.rest(), ifExists));
        } else if (in.accept("RENAME")) {
            rename(in);
        } else if (in.accept("CONVERT", "TO")) {
            clauses.add(new Clause.ConvertCharset(CharsetClause.find(in)));
        } else if (in.accept("ALTER")) {
            alterColumn(in);
        } else if (!in.peek().isAny("ALGORITHM", "LOCK", "FORCE", "ENABLE", "DISABLE")) {
            options(in);
        }
    }

    /**
     * Reads ALTER COLUMN. ALTER INDEX and ALTER CHECK also come here, but match none of these forms and change nothing
     * that we track.
     */
    private void alterColumn(Tokens in) {
        in.accept("COLUMN");
        in.accept("IF", "EXISTS");
        String column = in.next().text();
        if (in.accept("SET", "DEFAULT")) {
            clauses.add(new Clause.SetDefault(column, DefaultClause.read(in.rest())));
        } else if (in.accept("DROP", "DEFAULT")) {
            clauses.add(new Clause.SetDefault(column, null));
        } else if (in.accept("SET") && in.peek().isAny("VISIBLE", "INVISIBLE")) {
            clauses.add(new Clause.SetVisibility(column, in.peek().is("VISIBLE")));
        }
    }

    private void add(Tokens in) {
        in.accept("COLUMN");
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<Tokens> elements = in.peek().isGroup() ? new Tokens(in.next().children()).items() : List.of(in);
        for (Tokens element : elements) {
            if (element.startsWith("SYSTEM", "VERSIONING") || element.startsWith("PERIOD", "FOR", "SYSTEM_TIME")) {
                throw DdlException.systemVersioning();
            } else if (element.startsWith("PERIOD", "FOR") || element.startsWith("PERIOD", "IF")) {
                List<Token> period = element.rest();
                Tokens bounds = new Tokens(period.get(period.size() - 1).children());
                clauses.add(new Clause.AddPeriod(
                        bounds.items().stream().map(Tokens::name).toList()));
            } else if (KeyReader.isKey(element)) {
                clauses.add(KeyReader.read(element));
            } else if (!element.peek().isAny("CHECK", "CONSTRAINT")) {
                clauses.addAll(columns.add(columnName(element), element.rest(), ifNotExists));
            }
        }
    }

    private void drop(Tokens in) {
        if (in.accept("PRIMARY", "KEY")) {
            clauses.add(new Clause.DropKey("PRIMARY", true));
        } else if (in.acceptAny("INDEX", "KEY")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            clauses.add(new Clause.DropKey(in.name(), ifExists));
        } else if (in.accept("FOREIGN", "KEY")) {
            in.accept("IF", "EXISTS");
            clauses.add(new Clause.DropForeignKey(columnName(in)));
        } else if (in.accept("CONSTRAINT")) {
            in.accept("IF", "EXISTS");
            clauses.add(new Clause.DropConstraint(in.name()));
        } else if (in.startsWith("SYSTEM", "VERSIONING")) {
            throw DdlException.systemVersioning();
        } else if (!in.peek().is("CHECK") && !in.startsWith("PERIOD", "FOR") && !in.startsWith("PERIOD", "IF")) {
            in.accept("COLUMN");
            boolean ifExists = in.accept("IF", "EXISTS");
            clauses.add(new Clause.DropColumn(columnName(in), ifExists));
            in.acceptAny("RESTRICT", "CASCADE");
            if (in.hasMore()) {
                throw new DdlException(
                        "the DROP clause is not known, at " + in.peek().text());
            }
        }
    }

    /** Reads RENAME COLUMN or RENAME INDEX. Renaming the table itself is handled by {@link StatementReader}. */
    private void rename(Tokens in) {
        boolean column = in.accept("COLUMN");
        if (column || in.acceptAny("INDEX", "KEY")) {
            in.accept("IF", "EXISTS");
            String oldName = in.name();
            in.accept("TO");
            clauses.add(
                    column ? new Clause.RenameColumn(oldName, in.name()) : new Clause.RenameKey(oldName, in.name()));
        }
    }

    private void options(Tokens in) {
        List<Token> others = new ArrayList<>();
        while (in.hasMore()) {
            in.skipAll(",", "DEFAULT");
            CharsetClause charset = CharsetClause.read(in);
            if (!charset.equals(CharsetClause.NONE)) {
                clauses.add(new Clause.DefaultCharset(charset));
            } else if (in.accept("ENGINE") || in.accept("STORAGE", "ENGINE")) {
                in.accept("=");
                clauses.add(new Clause.Engine(in.name().toLowerCase(Locale.ROOT)));
            } else if (in.startsWith("WITH", "SYSTEM")) {
                throw DdlException.systemVersioning();
            } else if (in.peek(1).is("=") || OPTIONS.contains(in.peek().keyword())) {
                // This also skips options that a storage engine defines, which always have an equals sign.
                in.next();
                in.accept("=");
                skipValue(in);
            } else if (in.acceptAny("DATA", "INDEX")) {
                in.accept("DIRECTORY");
                in.accept("=");
                in.next();
            } else if (in.hasMore() && !in.accept("START", "TRANSACTION")) {
                others.add(in.next());
            }
        }
        if (!others.isEmpty()) {
            // Any other option that the grammar accepts leaves the definition unchanged. Parse only to throw for an
            // unknown one.
            Grammar.parse(others, MySqlParser::alterTableActions);
        }
    }

    /**
     * Skips an option's value. It can be several tokens, because a number's sign and fraction are tokens of their own.
     */
    private static void skipValue(Tokens in) {
        in.skipAll("+", ".");
        in.next();
        if (in.accept(".") && in.peek().keyword().matches("\\d.*")) {
            in.next();
        }
    }

    /** Reads a column's name, without the table and database that older servers allow before it. */
    static String columnName(Tokens in) {
        List<String> path = in.path();
        return path.get(path.size() - 1);
    }
}
