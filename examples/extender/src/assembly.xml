<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>unpacked</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>../../distribution/src/libexec</directory>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>target</directory>
      <includes>
        <include>npu-extender.jar</include>
        <include>npu-extender.cdx.json</include>
      </includes>
      <outputDirectory>lib</outputDirectory>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../../LICENSE</source>
    </file>
    <file>
      <source>../../NOTICE</source>
    </file>
  </files>
</assembly>
