package io.github.camelcdc.mysql.internal.schema;

/** A statement was understood, but its result depends on something that is not tracked. */
public final class UnknownDefinitionException extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
