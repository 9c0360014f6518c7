<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-examples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>example-lettuce</artifactId>
  <name>example-lettuce</name>
  <description>A pool of Lettuce connections for blocking commands, with async hooks and Reactor.</description>

  <dependencies>
    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-reactor</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>7.9.0.RELEASE</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-test-servers</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <mainClass>dev.pooled.examples.lettuce.LettuceExample</mainClass>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
