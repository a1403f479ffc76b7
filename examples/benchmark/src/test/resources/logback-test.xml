<configuration>
  <!-- The component's fixtures may bring a file of this name too, about which logback would warn. -->
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.debezium" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
