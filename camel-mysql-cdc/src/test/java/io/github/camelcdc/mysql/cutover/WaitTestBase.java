package io.github.camelcdc.mysql.cutover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.camelcdc.mysql.MySqlCdcConstants;
import io.github.camelcdc.mysql.internal.PausePoints;
import io.github.camelcdc.mysql.model.Cutover;
import io.github.camelcdc.mysql.model.CutoverMilestone;
import io.github.camelcdc.mysql.model.CutoverRefusedException;
import io.github.camelcdc.mysql.testing.Pauses;
import io.github.camelcdc.mysql.testing.VerifyTestBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.Awaitility;

/** A cut-over that waits, in a Camel context of its own as in another process. */
abstract class WaitTestBase extends VerifyTestBase {
    protected final class Waiting implements AutoCloseable {
        final List<CutoverMilestone> milestones = new CopyOnWriteArrayList<>();
        private final CamelContext context = new DefaultCamelContext();
        private final ProducerTemplate template;
        private final CompletableFuture<Cutover> result;

        Waiting() {
            context.getRegistry().bind(PausePoints.BEAN, capture.pauses);
            context.start();
            template = context.createProducerTemplate();
            Consumer<CutoverMilestone> listener = milestones::add;
            String uri = capture.uri() + "&action=cutover&waitForReadOnly=true";
            result = inBackground(() ->
                    template.requestBodyAndHeader(uri, null, MySqlCdcConstants.MILESTONES, listener, Cutover.class));
            closeLater(this);
        }

        Waiting awaitReady() {
            await(() -> !milestones.isEmpty());
            assertThat(milestones.get(0).stage()).isEqualTo(CutoverMilestone.Stage.READY);
            return this;
        }

        /** Waits until all that is committed has been compared. */
        void awaitRounds() {
            for (int i = 0; i < 3; i++) {
                await(capture.pauses.watch(PausePoints.Point.ROWS_RECHECKED)::hasArrived);
            }
        }

        Pauses.Watch heldAt(Pauses.Watch watch) {
            await(watch::hasArrived);
            return watch;
        }

        Cutover result() {
            return result.orTimeout(3, TimeUnit.MINUTES).join();
        }

        CutoverRefusedException refusal() {
            Throwable thrown = catchThrowable(this::result);
            assertThat(thrown).rootCause().isInstanceOf(CutoverRefusedException.class);
            return (CutoverRefusedException) thrown.getCause().getCause();
        }

        /** Stops the request, as Ctrl-C does. */
        void stop() {
            template.stop();
        }

        @Override
        public void close() {
            stop();
            capture.pauses.close();
            result.exceptionally(fault -> null).join();
            context.stop();
        }

        private void await(BooleanSupplier condition) {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(4))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> condition.getAsBoolean() || result.isDone());
            if (!condition.getAsBoolean()) {
                result.join();
            }
        }
    }

    /** Three levels of cascades, a SET NULL, a check, and a table without a key. */
    protected void createShop() {
        sql(
                "CREATE TABLE customer (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20), age INT, CONSTRAINT adult CHECK (age >= 0))",
                "CREATE TABLE orders (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, customer INT, seller INT,"
                        + " CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE,"
                        + " CONSTRAINT sold FOREIGN KEY (seller) REFERENCES customer (id) ON DELETE SET NULL)",
                "CREATE TABLE line (id INT AUTO_INCREMENT PRIMARY KEY, orders BIGINT UNSIGNED, CONSTRAINT part FOREIGN KEY (orders) REFERENCES orders (id) ON DELETE CASCADE)",
                "CREATE TABLE visit (n INT)",
                "INSERT INTO customer (id) VALUES (1), (2), (3), (4), (5), (6), (7), (8)",
                "INSERT INTO orders SELECT id, id, 9 - id FROM customer",
                "INSERT INTO line SELECT id, id FROM orders",
                "INSERT INTO visit VALUES (1), (1)");
    }

    protected List<String> watchTriggers() {
        return target.values(
                "SELECT trigger_name FROM information_schema.triggers WHERE trigger_name LIKE 'mysql_cdc_watch%' AND trigger_schema = ?",
                database);
    }

    /** Writes to the target in a way that the server does not show. */
    protected void damageUnseen(String statement) {
        damage(target.isPostgres() ? "SET mysql_cdc.session = 'on'" : "SET sql_log_bin = 0", statement);
    }
}
