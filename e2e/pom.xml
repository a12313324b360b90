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

  <artifactId>e2e</artifactId>
  <description>Tests of the packaged product, and on real components.</description>

  <properties>
    <excluded.tests>io/npukit/e2e/cluster/**, io/npukit/e2e/volcano/**, io/npukit/e2e/life/**, io/npukit/e2e/metrics/**</excluded.tests>
    <!-- These tests mostly wait for a poll, but the emulated node needs the cores to itself. -->
    <test.forks>3</test.forks>
    <!-- Each restart of the plugin in Volcano mode takes the emulated node minutes. -->
    <excluded.tags>volcano-node</excluded.tags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-dcmi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-allocator</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>volcano-formats</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kubelet-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-node</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kubelet-bridge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>device-plugin-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>volcano-bridge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>command-support</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only so that the distribution is built before the tests that run it. -->
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>distribution</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <npukit.root>${project.basedir}/..</npukit.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED</argLine>
          <forkCount>${test.forks}</forkCount>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <trimStackTrace>false</trimStackTrace>
          <excludes>
            <exclude>**/*$*</exclude>
            <exclude>${excluded.tests}</exclude>
          </excludes>
          <systemPropertyVariables>
            <npukit.root>${project.basedir}/..</npukit.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the slow tests, and those that need Kubernetes, QEMU or grpcurl, which scripts/test installs. -->
    <profile>
      <id>cluster</id>
      <properties>
        <excluded.tests>none</excluded.tests>
        <test.forks>1</test.forks>
      </properties>
    </profile>
  </profiles>
</project>
