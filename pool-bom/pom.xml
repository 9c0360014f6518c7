<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pool-bom</artifactId>
  <name>pool-bom</name>
  <description>One version for all of Pooled's jars.</description>
  <packaging>pom</packaging>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-metrics</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-opentelemetry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-reactor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-kotlin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-commons</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.pooled</groupId>
        <artifactId>pool-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <!-- Only the list above, and none of the versions that the parent manages for the build. -->
          <pomElements>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
