<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcdc</groupId>
    <artifactId>camel-mysql-cdc-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>camel-mysql-cdc-example-camel-k</artifactId>
  <name>Camel MySQL CDC :: Examples :: Camel K</name>
  <description>Manifests for Camel K, with a tour and tests that run them on camel-main.</description>

  <properties>
    <exec.mainClass>io.github.camelcdc.examples.camelk.PipeTour</exec.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.camelcdc</groupId>
      <artifactId>camel-mysql-cdc-example-support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.camelcdc</groupId>
      <artifactId>camel-mysql-cdc</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-main</artifactId>
      <version>${camel.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-kamelet</artifactId>
      <version>${camel.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-yaml-dsl</artifactId>
      <version>${camel.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-health</artifactId>
      <version>${camel.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-cloudevents</artifactId>
      <version>${camel.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Stands in for the Secret, with the characters that a URI would change. -->
          <environmentVariables>
            <MYSQL_PASSWORD>a+b&amp;c%41 d%</MYSQL_PASSWORD>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
