package io.github.camelcdc.mysql.internal.source;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class DriverSocketsTest {
    @Test
    void driverInAParentClassLoaderIsRefusedWithTheFix() {
        assertThatThrownBy(() -> DriverSockets.requireVisibleTo(ClassLoader.getPlatformClassLoader()))
                .hasMessageContaining("Put mysql-connector-j beside the component's jar");
    }
}
