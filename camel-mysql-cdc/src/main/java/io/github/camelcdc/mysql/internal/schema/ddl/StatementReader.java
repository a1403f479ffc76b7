package io.github.camelcdc.mysql.internal.schema.ddl;

import io.github.camelcdc.mysql.internal.source.Dialect;
import io.github.camelcdc.mysql.internal.table.TableId;
import java.util.ArrayList;
import java.util.List;

/** Finds out what kind of statement a text is and which tables it names. One instance reads one statement. */
public final class StatementReader {
    private static final Statement OTHER = new Statement.Other();

    private final Tokens in;
    private final String database;
    private final ClauseReader clauses;

    private StatementReader(Tokens in, String database, ClauseReader clauses) {
        this.in = in;
        this.database = database;
        this.clauses = clauses;
    }

    /** Never fails, and does not load the grammar. */
    public static Statement read(String sql, String database, long sqlMode, Dialect dialect) {
        SqlMode mode = new SqlMode(sqlMode);
        try {
            Tokens in = new Tokens(new Lexer(sql, mode, dialect));
            return new StatementReader(in, database, new ClauseReader(dialect, mode)).statement();
        } catch (DdlException e) {
            List<TableId> mentioned = new ArrayList<>();
            for (Tokens in = new Tokens(new Lexer(sql, mode, dialect)); in.hasMore(); in.next()) {
                if (in.peek().isName()) {
                    boolean qualified = in.peek(1).is(".");
                    mentioned.add(new TableId(
                            qualified ? in.peek().text() : database,
                            in.peek(qualified ? 2 : 0).text()));
                }
            }
            return new Statement.Unreadable(mentioned, String.valueOf(e.getMessage()));
        }
    }

    private Statement statement() {
        while (in.accept("SET", "STATEMENT")) {
            in.skipPast("FOR");
        }
        if (in.accept("CREATE")) {
            return create();
        }
        if (in.accept("ALTER")) {
            return alter();
        }
        if (in.accept("DROP")) {
            return drop();
        }
        if (in.accept("RENAME")) {
            return in.acceptAny("TABLE", "TABLES") ? rename() : OTHER;
        }
        if (in.accept("TRUNCATE")) {
            in.accept("TABLE");
            return new Statement.Truncate(in.table(database));
        }
        List<Statement.Target> targets = new WriteReader(database).targets(in);
        return targets.isEmpty() ? OTHER : new Statement.Write(targets);
    }

    private Statement create() {
        boolean replace = in.accept("OR", "REPLACE");
        if (in.accept("TABLE")) {
            return createTable();
        }
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
            return new Statement.CreateDatabase(in.name(), ifNotExists, replace, CharsetClause.find(in));
        }
        in.acceptAny("ONLINE", "OFFLINE");
        if (!in.peek().isAny("INDEX", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR")) {
            return OTHER;
        }
        List<Token> key = in.until("ON");
        in.next();
        TableId table = in.table(database);
        key.addAll(in.rest());
        return new Statement.AlterTable(table, false, null, () -> clauses.createIndex(key, replace));
    }

    private Statement createTable() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        TableId table = in.table(database);
        Tokens like = in.peek().isGroup() ? new Tokens(in.peek().children()) : in;
        if (like.accept("LIKE")) {
            return new Statement.CreateLike(table, ifNotExists, like.table(database));
        }
        List<Token> body = in.rest();
        for (Tokens scan = new Tokens(body); scan.hasMore(); scan.next()) {
            if (scan.peek().isAny("SELECT", "TABLE", "VALUES") || scan.peek().isQuery()) {
                return new Statement.CreateFromQuery(table, ifNotExists);
            }
        }
        return new Statement.CreateTable(table, ifNotExists, () -> clauses.createTable(body));
    }

    private Statement alter() {
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            boolean named = !in.peek().isAny("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE");
            return new Statement.AlterDatabase(named ? in.name() : database, CharsetClause.find(in));
        }
        in.accept("ONLINE");
        boolean ignore = in.accept("IGNORE");
        in.accept("ONLINE");
        if (!in.accept("TABLE")) {
            return OTHER;
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        TableId table = in.table(database);
        in.skipWait();
        List<Token> body = in.rest();
        TableId newName = null;
        for (Tokens item : new Tokens(body).items()) {
            if (item.accept("EXCHANGE", "PARTITION") && item.skipPast("TABLE")) {
                return new Statement.MovePartition(table, item.table(database), Statement.Direction.EXCHANGE);
            } else if (item.accept("CONVERT", "PARTITION") && item.skipPast("TABLE")) {
                return new Statement.MovePartition(table, item.table(database), Statement.Direction.TO_TABLE);
            } else if (item.accept("CONVERT", "TABLE")) {
                return new Statement.MovePartition(table, item.table(database), Statement.Direction.FROM_TABLE);
            } else if (item.accept("RENAME") && !item.peek().isAny("COLUMN", "INDEX", "KEY")) {
                item.acceptAny("TO", "AS", "=");
                newName = item.table(database);
            }
        }
        return new Statement.AlterTable(table, ifExists, newName, () -> clauses.alterTable(body, ignore));
    }

    private Statement drop() {
        if (in.acceptAny("TABLE", "TABLES")) {
            in.accept("IF", "EXISTS");
            return new Statement.DropTables(
                    in.items().stream().map(item -> item.table(database)).toList());
        }
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            in.accept("IF", "EXISTS");
            return new Statement.DropDatabase(in.name());
        }
        if (!in.accept("INDEX")) {
            return OTHER;
        }
        boolean ifExists = in.accept("IF", "EXISTS");
        Clause drop = new Clause.DropKey(in.name(), ifExists);
        in.skipPast("ON");
        return new Statement.AlterTable(in.table(database), false, null, () -> List.of(drop));
    }

    private Statement rename() {
        boolean ifExists = in.accept("IF", "EXISTS");
        List<Statement.Rename> renames = new ArrayList<>();
        for (Tokens item : in.items()) {
            TableId from = item.table(database);
            item.skipPast("TO");
            renames.add(new Statement.Rename(from, item.table(database)));
        }
        return new Statement.RenameTables(renames, ifExists);
    }
}
