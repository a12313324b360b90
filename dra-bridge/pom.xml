<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.npukit</groupId>
    <artifactId>npukit-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dra-bridge</artifactId>
  <description>The node as a driver for Dynamic Resource Allocation.</description>

  <properties>
    <module.name>io.npukit.bridge.dra</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-node</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kube-access</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kubelet-bridge</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
