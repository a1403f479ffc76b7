<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>example</groupId>
    <artifactId>compatibility</artifactId>
    <version>1</version>
  </parent>

  <artifactId>jbang</artifactId>

  <properties>
    <includeScope>runtime</includeScope>
  </properties>

  <dependencies>
    <!-- Only to compile the shared classes. Camel JBang must fetch the component for itself. -->
    <dependency>
      <groupId>io.github.camelcdc</groupId>
      <artifactId>camel-mysql-cdc</artifactId>
      <version>${mysql-cdc.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-jbang-core</artifactId>
      <version>${camel.version}</version>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <version>9.7.0</version>
    </dependency>
  </dependencies>
</project>
