package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ManagementAgent;
import org.jspecify.annotations.Nullable;

/** A capture in JMX. The name of a consumer's own MBean changes with each start, so this one bears the capture's. */
final class ManagedCapture {
    /** The parts of {@link CaptureStatus}. As an MXBean it has open types, so a client needs none of our classes. */
    public interface Attributes {
        String getName();

        String getPhase();

        boolean isReady();

        boolean isCaughtUp();

        @Nullable
        String getCurrentPosition();

        long getCurrentTime();

        @Nullable
        String getCheckpointPosition();

        long getCheckpointTime();

        @Nullable
        String getGtidSet();

        long getLagMillis();

        List<TableProgress> getTables();

        Map<String, Long> getCounts();

        long getRetries();

        long getSkipped();

        long getReconnects();

        @Nullable
        String getLastError();

        long getBinlogHeadroomMillis();

        List<FailingEvent> getFailingEvents();

        List<String> getNeedsRepair();
    }

    private ManagedCapture() {}

    /** Registers the MBean if Camel's JMX is on, and returns what removes it. */
    static AutoCloseable register(CamelContext context, String name, Supplier<CaptureStatus> status)
            throws JMException {
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        if (agent == null) {
            return () -> {};
        }
        ObjectName objectName = new ObjectName(agent.getMBeanObjectDomainName() + ":context="
                + context.getManagementName() + ",type=mysql-cdc,name=" + ObjectName.quote(name));
        agent.register(new StandardMBean(new FromStatus(status), Attributes.class, true), objectName);
        return () -> agent.unregister(objectName);
    }

    private record FromStatus(Supplier<CaptureStatus> status) implements Attributes {
        @Override
        public String getName() {
            return status.get().name();
        }

        @Override
        public String getPhase() {
            return status.get().phase().name();
        }

        @Override
        public boolean isReady() {
            return status.get().ready();
        }

        @Override
        public boolean isCaughtUp() {
            return status.get().caughtUp();
        }

        @Override
        public @Nullable String getCurrentPosition() {
            return status.get().currentPosition();
        }

        @Override
        public long getCurrentTime() {
            return status.get().currentTime();
        }

        @Override
        public @Nullable String getCheckpointPosition() {
            return status.get().checkpointPosition();
        }

        @Override
        public long getCheckpointTime() {
            return status.get().checkpointTime();
        }

        @Override
        public @Nullable String getGtidSet() {
            return status.get().gtidSet();
        }

        @Override
        public long getLagMillis() {
            return status.get().lagMillis();
        }

        @Override
        public List<TableProgress> getTables() {
            return status.get().tables();
        }

        @Override
        public Map<String, Long> getCounts() {
            return status.get().counts();
        }

        @Override
        public long getRetries() {
            return status.get().retries();
        }

        @Override
        public long getSkipped() {
            return status.get().skipped();
        }

        @Override
        public long getReconnects() {
            return status.get().reconnects();
        }

        @Override
        public @Nullable String getLastError() {
            return status.get().lastError();
        }

        @Override
        public long getBinlogHeadroomMillis() {
            return status.get().binlogHeadroomMillis();
        }

        @Override
        public List<FailingEvent> getFailingEvents() {
            return status.get().failingEvents();
        }

        @Override
        public List<String> getNeedsRepair() {
            return status.get().needsRepair();
        }
    }
}
