package io.github.camelcdc.mysql.internal.value;

/** What ENUM and SET store and sort by: the member's number as an Integer, or the members' bits as a Long. */
record MemberNumberCodec(boolean set) implements ColumnCodec {

    @Override
    public String select(String column) {
        return "CAST(" + column + " AS UNSIGNED)";
    }

    @Override
    public Object read(byte[] data, int from, int length) {
        // The server picks the result's width from the length of the labels.
        return valueOf(new Bytes(data, from, from + length).unsigned(length));
    }

    @Override
    public ImageReader reader(LoggedColumn logged) {
        return in -> valueOf(in.unsigned(logged.metadata()));
    }

    private Object valueOf(long number) {
        return set ? (Object) number : (Object) (int) number;
    }
}
