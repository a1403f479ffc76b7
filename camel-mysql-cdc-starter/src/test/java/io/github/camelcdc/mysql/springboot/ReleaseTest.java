package io.github.camelcdc.mysql.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReleaseTest {
    /** Applications name this class to import or exclude it. It is the starter's only public type. */
    @Test
    void autoConfigurationKeepsItsNameAndConstructor() throws ReflectiveOperationException {
        Class<?> type = Class.forName("io.github.camelcdc.mysql.springboot.MySqlCdcAutoConfiguration");
        assertThat(type).isPublic();
        assertThat(type.getConstructor().newInstance()).isInstanceOf(type);
    }
}
