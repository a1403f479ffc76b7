package io.github.camelcdc.mysql.internal.monitoring;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.model.CaptureStatus.FailingEvent;
import io.github.camelcdc.mysql.model.CaptureStatus.TableBehind;
import io.github.camelcdc.mysql.model.CaptureStatus.TableProgress;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.Verification;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ManagementAgent;
import org.jspecify.annotations.Nullable;

/**
 * A capture's MBean. It is named after the capture, because the name of the consumer's own MBean changes with each
 * start.
 */
final class ManagedCapture {
    /**
     * The fields of {@link CaptureStatus} as attributes, and the actions as operations. It is registered as an MXBean,
     * so a JMX client needs none of our classes.
     */
    public interface Bean extends CaptureActions, TargetActions {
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

        long getAdjusted();

        long getReconnects();

        @Nullable
        String getLastError();

        long getBinlogHeadroomMillis();

        List<FailingEvent> getFailingEvents();

        List<String> getNeedsRepair();

        List<TableBehind> getBehind();
    }

    private ManagedCapture() {}

    /** Registers the MBean if Camel's JMX is on. Closing the result removes it. */
    static AutoCloseable register(
            CamelContext context,
            String name,
            Supplier<CaptureStatus> status,
            CaptureActions actions,
            TargetActions target)
            throws JMException {
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        if (agent == null) {
            return () -> {};
        }
        ObjectName objectName = new ObjectName(agent.getMBeanObjectDomainName() + ":context="
                + context.getManagementName() + ",type=mysql-cdc,name=" + ObjectName.quote(name));
        agent.register(new WithParameterNames(new FromStatus(status, actions, target)), objectName);
        return () -> agent.unregister(objectName);
    }

    /** Gives the operations' parameters real names, which a JMX client would otherwise show as p0. */
    private static final class WithParameterNames extends StandardMBean {
        WithParameterNames(Bean bean) {
            super(bean, Bean.class, true);
        }

        @Override
        protected String getParameterName(MBeanOperationInfo operation, MBeanParameterInfo parameter, int index) {
            return switch (operation.getName()) {
                case "skip" -> "eventId";
                case "refresh" -> "rows";
                default -> "tables";
            };
        }
    }

    private record FromStatus(Supplier<CaptureStatus> recent, CaptureActions actions, TargetActions target)
            implements Bean {
        @Override
        public CaptureStatus status() {
            return actions.status();
        }

        @Override
        public List<String> snapshot(@Nullable String tables) {
            return perform(() -> actions.snapshot(tables));
        }

        @Override
        public List<String> refresh(@Nullable String rows) {
            return perform(() -> actions.refresh(rows));
        }

        @Override
        public FailingEvent skip(@Nullable String eventId) {
            return perform(() -> actions.skip(eventId));
        }

        @Override
        public Verification verify(@Nullable String tables) {
            return perform(() -> target.verify(tables));
        }

        @Override
        public Verification repair(@Nullable String tables) {
            return perform(() -> target.repair(tables));
        }

        @Override
        public Cutover cutover() {
            return perform(target::cutover);
        }

        /**
         * Runs an action, and turns any failure into a JDK exception without a cause, because a remote JMX client
         * cannot deserialise our own exception classes.
         */
        @SuppressWarnings("UnusedException")
        private static <T> T perform(Callable<T> action) {
            try {
                return action.call();
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(e.getMessage());
            } catch (Exception e) {
                throw new IllegalStateException(Objects.requireNonNullElseGet(e.getMessage(), e::toString));
            }
        }

        @Override
        public String getName() {
            return recent.get().name();
        }

        @Override
        public String getPhase() {
            return recent.get().phase().name();
        }

        @Override
        public boolean isReady() {
            return recent.get().ready();
        }

        @Override
        public boolean isCaughtUp() {
            return recent.get().caughtUp();
        }

        @Override
        public @Nullable String getCurrentPosition() {
            return recent.get().currentPosition();
        }

        @Override
        public long getCurrentTime() {
            return recent.get().currentTime();
        }

        @Override
        public @Nullable String getCheckpointPosition() {
            return recent.get().checkpointPosition();
        }

        @Override
        public long getCheckpointTime() {
            return recent.get().checkpointTime();
        }

        @Override
        public @Nullable String getGtidSet() {
            return recent.get().gtidSet();
        }

        @Override
        public long getLagMillis() {
            return recent.get().lagMillis();
        }

        @Override
        public List<TableProgress> getTables() {
            return recent.get().tables();
        }

        @Override
        public Map<String, Long> getCounts() {
            return recent.get().counts();
        }

        @Override
        public long getRetries() {
            return recent.get().retries();
        }

        @Override
        public long getSkipped() {
            return recent.get().skipped();
        }

        @Override
        public long getAdjusted() {
            return recent.get().adjusted();
        }

        @Override
        public long getReconnects() {
            return recent.get().reconnects();
        }

        @Override
        public @Nullable String getLastError() {
            return recent.get().lastError();
        }

        @Override
        public long getBinlogHeadroomMillis() {
            return recent.get().binlogHeadroomMillis();
        }

        @Override
        public List<FailingEvent> getFailingEvents() {
            return recent.get().failingEvents();
        }

        @Override
        public List<String> getNeedsRepair() {
            return recent.get().needsRepair();
        }

        @Override
        public List<TableBehind> getBehind() {
            return recent.get().behind();
        }
    }
}
