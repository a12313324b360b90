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

  <artifactId>distribution</artifactId>
  <packaging>pom</packaging>
  <description>The launchers with their jars, and the archives and images that are made of them.</description>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>device-plugin-app</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-operator</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>net.java.dev.jna</groupId>
                  <artifactId>jna</artifactId>
                </artifactItem>
              </artifactItems>
              <includes>com/sun/jna/linux-x86-64/*,com/sun/jna/linux-aarch64/*</includes>
              <outputDirectory>${project.build.directory}/jna</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/assembly.xml</descriptor>
              </descriptors>
              <finalName>npukit</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The tests on real components run the release's own files. -->
    <profile>
      <id>cluster</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${project.basedir}/src/release/build-release</executable>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
