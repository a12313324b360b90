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

  <artifactId>examples</artifactId>
  <description>Small programs that use only the public API.</description>

  <dependencies>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-allocator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>volcano-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>npu-dcmi</artifactId>
    </dependency>
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>kubelet-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- Only so that the plugin that this module runs is packaged first. -->
    <dependency>
      <groupId>io.npukit</groupId>
      <artifactId>distribution</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>examples</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- scripts/demo takes this jar's age for that of the last build. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>io.npukit.examples.demo.Demo</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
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
</project>
