package io.github.camelcdc.mysql.internal.schema.ddl;

import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.tree.ParseTree;

/** Reads the definition of a key. */
final class KeyReader {
    private static final Set<String> KINDS =
            Set.of("PRIMARY", "UNIQUE", "FOREIGN", "KEY", "INDEX", "FULLTEXT", "SPATIAL");

    private KeyReader() {}

    static boolean isKey(Tokens in) {
        if (!in.peek().is("CONSTRAINT")) {
            return KINDS.contains(in.peek().keyword());
        }
        return KINDS.contains(in.peek(1).keyword()) || KINDS.contains(in.peek(2).keyword());
    }

    static Clause.AddKey read(Tokens in) {
        boolean ifNotExists = false;
        boolean hash = false;
        List<Token> plain = new ArrayList<>();
        while (in.hasMore() && !in.peek().isGroup()) {
            if (in.accept("IF", "NOT", "EXISTS")) {
                ifNotExists = true;
            } else if (in.peek().isAny("USING", "TYPE") && in.peek(1).isAny("HASH", "BTREE", "RTREE")) {
                in.next();
                hash = in.next().is("HASH");
            } else {
                // Servers differ in the words that they reserve.
                Token token = in.next();
                plain.add(KINDS.contains(token.keyword()) || token.is("CONSTRAINT") ? token : token.quoted());
            }
        }
        boolean foreign = plain.stream().anyMatch(token -> token.is("FOREIGN"));
        plain.add(plainParts(in.next()));
        if (foreign) {
            plain.addAll(List.of(Token.word("REFERENCES"), Token.word("parent"), plain.get(plain.size() - 1)));
        }
        hash |= in.skipPast("USING", "HASH");
        return new Clause.AddKey(key(Grammar.parse(plain, MySqlParser::tableConstraintDef), hash), ifNotExists);
    }

    private static Token plainParts(Token group) {
        List<Token> parts = new ArrayList<>();
        for (Tokens part : new Tokens(group.children()).items()) {
            if (!parts.isEmpty()) {
                parts.add(new Token(Token.Kind.SYMBOL, ","));
            }
            Token first = part.next();
            if (part.startsWith("WITHOUT", "OVERLAPS")) {
                throw new DdlException("keys WITHOUT OVERLAPS are not supported");
            }
            parts.add(first.isGroup() ? Token.BLANK : first.quoted());
            parts.addAll(part.rest());
        }
        return Token.group(parts);
    }

    private static KeyClause key(Grammar.Tree<MySqlParser.TableConstraintDefContext> tree, boolean hash) {
        MySqlParser.TableConstraintDefContext key = tree.root();
        KeyClause.Kind kind = key.PRIMARY_SYMBOL() != null
                ? KeyClause.Kind.PRIMARY
                : key.UNIQUE_SYMBOL() != null
                        ? KeyClause.Kind.UNIQUE
                        : key.FOREIGN_SYMBOL() != null ? KeyClause.Kind.FOREIGN : KeyClause.Kind.PLAIN;
        ParseTree own = key.indexNameAndType() != null ? key.indexNameAndType() : key.indexName();
        ParseTree constraint =
                key.constraintName() == null ? null : key.constraintName().identifier();
        ParseTree name = own == null || (kind == KeyClause.Kind.FOREIGN && constraint != null) ? constraint : own;

        List<MySqlParser.KeyPartContext> parts = key.keyList() != null
                ? key.keyList().keyPart()
                : key.keyListWithExpression().keyPartOrExpression().stream()
                        .map(MySqlParser.KeyPartOrExpressionContext::keyPart)
                        .toList();
        return new KeyClause(
                kind,
                name == null ? null : tree.tokens(name).get(0).text(),
                hash,
                parts.stream().anyMatch(Objects::isNull)
                        ? List.of()
                        : parts.stream().map(part -> part(tree, part)).toList());
    }

    private static KeyClause.Part part(Grammar.Tree<?> tree, MySqlParser.KeyPartContext part) {
        return new KeyClause.Part(
                tree.tokens(part).get(0).text(),
                part.fieldLength() == null
                        ? 0
                        : Integer.parseInt(
                                tree.tokens(part.fieldLength()).get(1).text()),
                part.direction() != null && part.direction().DESC_SYMBOL() != null);
    }
}
