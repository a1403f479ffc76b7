package io.github.camelcdc.mysql.internal.protocol;

import java.net.ProtocolException;

/** The numbers that identify column types in queries, results, table map events and binary JSON. */
public final class WireType {
    /** The width of a type whose fields start with their own length. */
    static final int VARIABLE_WIDTH = -1;

    static final int OLD_DECIMAL = 0;
    public static final int TINY = 1;
    public static final int SHORT = 2;
    public static final int LONG = 3;
    public static final int FLOAT = 4;
    public static final int DOUBLE = 5;
    static final int NULL = 6;
    public static final int TIMESTAMP = 7;
    public static final int LONGLONG = 8;
    public static final int INT24 = 9;
    public static final int DATE = 10;
    public static final int TIME = 11;
    public static final int DATETIME = 12;
    public static final int YEAR = 13;
    public static final int VARCHAR = 15;
    public static final int BIT = 16;
    public static final int TIMESTAMP2 = 17;
    public static final int DATETIME2 = 18;
    public static final int TIME2 = 19;
    public static final int BLOB_COMPRESSED = 140;
    public static final int VARCHAR_COMPRESSED = 141;
    public static final int VECTOR = 242;
    public static final int JSON = 245;
    public static final int DECIMAL = 246;
    public static final int ENUM = 247;
    public static final int SET = 248;
    public static final int BLOB = 252;
    public static final int VAR_STRING = 253;
    public static final int STRING = 254;
    public static final int GEOMETRY = 255;

    private WireType() {}

    /** How many bytes a field of this type takes in a row of a query result, or {@link #VARIABLE_WIDTH}. */
    static int width(int type) throws ProtocolException {
        return switch (type) {
            case NULL -> 0;
            case TINY -> 1;
            case SHORT, YEAR -> 2;
            case INT24, LONG, FLOAT -> 4;
            case LONGLONG, DOUBLE -> 8;
            case OLD_DECIMAL, TIMESTAMP, DATE, TIME, DATETIME, VARCHAR, BIT, VECTOR -> VARIABLE_WIDTH;
            default -> {
                // All types from JSON upwards have a variable width.
                if (type < JSON) {
                    throw Replies.damaged("a column has the unknown type " + type);
                }
                yield VARIABLE_WIDTH;
            }
        };
    }
}
