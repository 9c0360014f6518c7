<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pool-examples</artifactId>
  <name>pool-examples</name>
  <description>Small real programs, each run by a test.</description>
  <packaging>pom</packaging>

  <modules>
    <module>mail</module>
    <module>redis</module>
    <module>lettuce</module>
    <module>kotlin</module>
    <module>jdbc</module>
    <module>fleet</module>
    <module>sizing</module>
    <module>parser</module>
    <module>containers</module>
    <module>spring-boot</module>
    <module>two-databases</module>
    <module>two-databases-boot3</module>
    <module>manual</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-runtime</artifactId>
    </dependency>
    <dependency>
      <!-- Only so that Maven builds the processor first; it runs from the processor path below. -->
      <groupId>dev.pooled</groupId>
      <artifactId>pool-processor</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.pooled</groupId>
              <artifactId>pool-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs an example that names a main class: mvn -q -Prun -pl examples/mail -am compile -->
      <id>run</id>
      <build>
        <pluginManagement>
          <plugins>
            <plugin>
              <groupId>org.codehaus.mojo</groupId>
              <artifactId>exec-maven-plugin</artifactId>
              <executions>
                <execution>
                  <id>run</id>
                  <phase>compile</phase>
                  <goals>
                    <goal>java</goal>
                  </goals>
                </execution>
              </executions>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>
  </profiles>
</project>
