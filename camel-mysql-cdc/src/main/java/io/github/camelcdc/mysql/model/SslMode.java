package io.github.camelcdc.mysql.model;

/** Whether and how connections to the source use TLS. The modes are those of Connector/J. */
public enum SslMode {
    /** No TLS. */
    DISABLED,
    /** TLS if the server offers it, with any certificate. */
    PREFERRED,
    /** TLS, with any certificate. */
    REQUIRED,
    /** TLS, with a certificate signed by a trusted authority. */
    VERIFY_CA,
    /** As {@link #VERIFY_CA}, and the certificate must name the host. */
    VERIFY_IDENTITY
}
