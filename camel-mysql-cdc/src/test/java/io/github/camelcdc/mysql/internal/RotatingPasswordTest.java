package io.github.camelcdc.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RotatingPasswordTest {
    private long minute;
    private final RotatingPassword password = new RotatingPassword(() -> "", () -> TimeUnit.MINUTES.toNanos(minute));

    @Test
    void refusalsPassOnlyAfterALoginAndForFiveMinutes() {
        assertThat(outlastsRefusalAt(0)).isFalse();

        RotatingPassword.noteLogin(password);
        assertThat(outlastsRefusalAt(3)).isTrue();
        assertThat(outlastsRefusalAt(7)).isTrue();
        assertThat(outlastsRefusalAt(8)).isFalse();

        assertThat(outlastsRefusalAt(60)).as("the next rotation").isTrue();
    }

    private boolean outlastsRefusalAt(long time) {
        minute = time;
        return RotatingPassword.outlastsRefusal(password);
    }
}
