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

  <artifactId>npu-operator</artifactId>
  <description>The operator for drivers: custom resources, controllers, webhook and node agent.</description>

  <properties>
    <runnable.name>npu-operator</runnable.name>
    <runnable.main>io.npukit.operator.OperatorMain</runnable.main>
    <license.folder>META-INF/npukit</license.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kube-access</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kmc-crypto</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-dcmi</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>command-support</artifactId>
    </dependency>
    <!-- For its work queues and its leader election, which need none of its dependencies. -->
    <dependency>
      <groupId>io.kubernetes</groupId>
      <artifactId>client-java-extended</artifactId>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <!-- The checksums of other formats than tar. -->
      <exclusions>
        <exclusion>
          <groupId>commons-codec</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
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
