<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pool-race-tests</artifactId>
  <name>pool-race-tests</name>
  <description>Model checking and stress tests of the engine's lock-free parts. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- The end check accounts for every lease, whether or not a race keeps its future. -->
    <errorprone.module>-Xep:FutureReturnValueIgnored:OFF</errorprone.module>
    <!-- Per race, the interleavings that switch at lock-free steps. -->
    <races.interleavings>400</races.interleavings>
    <!-- The length of the stress tests. -->
    <races.rounds>2000000</races.rounds>
    <!-- The short run is over before the optimising compiler would pay off. -->
    <races.jit>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m</races.jit>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- The engine and Lincheck's agent carry annotations that only their own builds need. -->
            <arg>-Xlint:-classfile</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Lincheck attaches an agent, extends the boot class path and walks the pool's collections. Only one of its
               threads runs at a time, and with one processor the others do not spin. -->
          <argLine>
            -XX:+EnableDynamicAgentLoading -Xshare:off -XX:+UseSerialGC -XX:ActiveProcessorCount=1 ${races.jit}
            --add-opens java.base/java.util=ALL-UNNAMED --add-opens java.base/java.util.concurrent=ALL-UNNAMED
          </argLine>
          <systemPropertyVariables>
            <races.interleavings>${races.interleavings}</races.interleavings>
            <!-- It warns of every lambda that it meets. -->
            <lincheck.logLevel>ERROR</lincheck.logLevel>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- The stress tests get a JVM of their own, because instrumented code would hide what is reordered. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
          <systemPropertyVariables>
            <races.rounds>${races.rounds}</races.rounds>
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
    <profile>
      <id>races</id>
      <properties>
        <races.interleavings>20000</races.interleavings>
        <races.fineInterleavings>5000</races.fineInterleavings>
        <races.rounds>40000000</races.rounds>
        <races.jit></races.jit>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <forkCount>1C</forkCount>
            </configuration>
            <executions>
              <execution>
                <!-- In JVMs of its own, since it instruments more classes. -->
                <id>every-step</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>every-step</reportNameSuffix>
                  <systemPropertyVariables>
                    <races.switchPoints>EVERY_STEP</races.switchPoints>
                    <races.interleavings>${races.fineInterleavings}</races.interleavings>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
