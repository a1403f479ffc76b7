package io.github.camelcdc.mysql.internal.protocol;

/** What client and server agreed on at login, as far as it changes the form of queries and their results. */
public record Capabilities(long flags) {
    static final long COMPRESS = 1 << 5;
    static final long SESSION_TRACK = 1 << 23;
    static final long DEPRECATE_EOF = 1 << 24;
    static final long OPTIONAL_RESULTSET_METADATA = 1 << 25;
    static final long ZSTD_COMPRESSION = 1 << 26;
    static final long QUERY_ATTRIBUTES = 1 << 27;

    /** Whether a {@link QueryChannel} can speak this form of the protocol. */
    public boolean areSupported() {
        return (flags & (COMPRESS | ZSTD_COMPRESSION | SESSION_TRACK | OPTIONAL_RESULTSET_METADATA)) == 0;
    }

    /** Whether an EOF packet follows column definitions, and ends a result in place of an OK packet. */
    boolean hasEofPackets() {
        return (flags & DEPRECATE_EOF) == 0;
    }

    /** Whether a request counts its parameters, and gives each a name. */
    boolean hasQueryAttributes() {
        return (flags & QUERY_ATTRIBUTES) != 0;
    }
}
