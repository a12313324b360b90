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
      <directory>src/libexec</directory>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../device-plugin-app/target/device-plugin.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>../npu-cli/target/npukit.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
    <file>
      <source>../NOTICE</source>
    </file>
  </files>
</assembly>
