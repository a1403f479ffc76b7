package io.github.camelcdc.cli;

import io.github.camelcdc.mysql.MySqlCdcConsumer;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Sends the log to {@link Messages}, so that it does not tear the progress bars. Only the component's warnings are
 * shown, unless {@code --verbose} asks for the whole log.
 */
public final class LogProvider implements SLF4JServiceProvider {
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter context = new NOPMDCAdapter();

    /** Sends the warnings of java.util.logging, which PostgreSQL's driver and the JDK use, to {@link Messages} too. */
    static void takeOverJavaLogging() {
        LogManager.getLogManager().reset();
        Logger root = Logger.getLogger("");
        root.setLevel(java.util.logging.Level.WARNING);
        root.addHandler(new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord event) {
                Messages.event("Warning: " + getFormatter().formatMessage(event));
            }
        });
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return MessageLogger::new;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class MessageLogger extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1L;

        private final boolean warnsTheUser;

        /**
         * The consumer's log is hidden, because it logs the failure that ends a capture, which the command reports
         * itself.
         */
        MessageLogger(String name) {
            this.name = name;
            this.warnsTheUser = name.startsWith(MySqlCdcConsumer.class.getPackageName())
                    && !name.equals(MySqlCdcConsumer.class.getName());
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return Messages.isVerbose();
        }

        @Override
        public boolean isWarnEnabled() {
            return warnsTheUser || Messages.isVerbose();
        }

        @Override
        public boolean isErrorEnabled() {
            return isWarnEnabled();
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable fault) {
            String message = Advice.of(String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)));
            Messages.event(level == Level.INFO ? message : "Warning: " + message);
            if (fault != null) {
                Messages.trace(fault);
            }
        }
    }
}
