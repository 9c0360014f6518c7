<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pool-runtime</artifactId>
  <name>pool-runtime</name>
  <description>The pool API and its engine.</description>

  <properties>
    <!-- A hook for tools that add JVM flags to the tests. -->
    <argLine></argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.42.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.11.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <!-- Otherwise a first message would have the JDK initialise classes, perhaps on a stack that is full. -->
                <arg>-XDstringConcat=inline</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- Tests read JDK modules that the runtime must not require. -->
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A collector that leaves nothing dead behind, so that tests can measure what a pool retains. -->
          <argLine>@{argLine} -XX:TieredStopAtLevel=4 -Xms512m -Xmx1g -XX:+UseSerialGC -XX:MarkSweepDeadRatio=0</argLine>
          <excludedGroups>soak</excludedGroups>
          <systemPropertyVariables>
            <jdk.virtualThreadScheduler.parallelism>1</jdk.virtualThreadScheduler.parallelism>
            <jdk.virtualThreadScheduler.maxPoolSize>1</jdk.virtualThreadScheduler.maxPoolSize>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Adds the soak, and lengthens the races and the model test. Needs JDK 21 or later. -->
      <id>soak</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <excludedGroups combine.self="override"/>
              <systemPropertyVariables>
                <pooled.test.raceRounds>100000</pooled.test.raceRounds>
                <pooled.test.modelSeeds>500</pooled.test.modelSeeds>
                <pooled.test.faultSeeds>64</pooled.test.faultSeeds>
                <pooled.test.passingKeys>1000000</pooled.test.passingKeys>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
