<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tutti-algorithms</artifactId>
  <description>Schedule generators, their catalogue and the selection rules.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti</groupId>
      <artifactId>tutti-sched-core</artifactId>
    </dependency>
  </dependencies>
</project>
