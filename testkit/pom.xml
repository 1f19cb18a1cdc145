<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tutti-testkit</artifactId>
  <description>Arbitraries, a sequential model and property suites for collective algorithms.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti</groupId>
      <artifactId>tutti</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>
</project>
