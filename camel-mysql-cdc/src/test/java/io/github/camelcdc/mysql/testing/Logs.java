package io.github.camelcdc.mysql.testing;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** Collects the log's messages while it is open. */
public final class Logs extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final ch.qos.logback.classic.Logger root = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
    private final StringBuilder text = new StringBuilder();

    public Logs() {
        start();
        root.addAppender(this);
    }

    @Override
    protected synchronized void append(ILoggingEvent event) {
        text.append(event.getFormattedMessage()).append('\n');
    }

    public synchronized String text() {
        return text.toString();
    }

    @Override
    public void close() {
        root.detachAppender(this);
    }
}
