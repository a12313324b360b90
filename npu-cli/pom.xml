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

  <artifactId>npu-cli</artifactId>
  <description>The npukit and cert-importer commands.</description>

  <properties>
    <runnable.name>npukit</runnable.name>
    <runnable.main>io.npukit.cli.Npukit</runnable.main>
    <license.folder>META-INF/npukit</license.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-allocator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>command-support</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kmc-crypto</artifactId>
    </dependency>
    <!-- For the doctor, which serves nothing. Each class in the jar slows every command's start. -->
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>device-plugin-app</artifactId>
      <exclusions>
        <exclusion>
          <groupId>com.google.guava</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.grpc</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.prometheus</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For the plan, which runs the operator's decisions and none of its effects. -->
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-operator</artifactId>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>makeBom</goal>
            </goals>
            <configuration>
              <projectType>application</projectType>
              <outputName>${runnable.name}.cdx</outputName>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
