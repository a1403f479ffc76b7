<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcdc</groupId>
    <artifactId>camel-mysql-cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>camel-mysql-cdc-starter</artifactId>
  <name>Camel MySQL CDC :: Spring Boot starter</name>

  <dependencies>
    <dependency>
      <groupId>io.github.camelcdc</groupId>
      <artifactId>camel-mysql-cdc</artifactId>
    </dependency>
  </dependencies>
</project>
