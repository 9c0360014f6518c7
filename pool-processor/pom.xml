<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pooled</groupId>
    <artifactId>pool-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pool-processor</artifactId>
  <name>pool-processor</name>
  <description>Generates typed pools, clients and facades from @Pooled.</description>

  <properties>
    <auto-service.version>1.1.1</auto-service.version>
    <auto-value.version>1.11.1</auto-value.version>
    <!-- The JUnit tags that the default build leaves out. -->
    <excludedGroups>sweep,cost</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.palantir.javapoet</groupId>
      <artifactId>javapoet</artifactId>
      <version>0.23.0</version>
    </dependency>
    <dependency>
      <!-- For the table of options alone. -->
      <groupId>dev.pooled</groupId>
      <artifactId>pool-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <version>${auto-service.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.42.0</version>
      <scope>provided</scope>
    </dependency>

    <dependency>
      <groupId>dev.pooled</groupId>
      <artifactId>pool-annotations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.testing.compile</groupId>
      <artifactId>compile-testing</artifactId>
      <version>0.24.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jdt</groupId>
      <artifactId>ecj</artifactId>
      <version>3.46.100</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.auto.value</groupId>
      <artifactId>auto-value</artifactId>
      <version>${auto-value.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.auto.value</groupId>
      <artifactId>auto-value-annotations</artifactId>
      <version>${auto-value.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.projectlombok</groupId>
      <artifactId>lombok</artifactId>
      <version>1.18.48</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.angus</groupId>
      <artifactId>angus-mail</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>com.google.auto.service</groupId>
              <artifactId>auto-service</artifactId>
              <version>${auto-service.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <!-- Compiled apart, because it describes the shaded jar, which needs only the compiler's API. -->
            <id>module-descriptor</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>${project.basedir}/src/main/module</compileSourceRoots>
              <outputDirectory>${project.build.directory}/module-descriptor</outputDirectory>
              <proc>none</proc>
              <compilerArgs combine.self="override">
                <arg>--patch-module=dev.pooled.processor=${project.build.outputDirectory}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <!-- The jar stands alone on a processor path, whatever else is on it. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>com.palantir.javapoet:javapoet</include>
                  <include>dev.pooled:pool-runtime</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>com.palantir.javapoet:javapoet</artifact>
                  <includes>
                    <include>com/palantir/javapoet/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>dev.pooled:pool-runtime</artifact>
                  <includes>
                    <include>dev/pooled/option/**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>module-info.class</resource>
                  <file>${project.build.directory}/module-descriptor/module-info.class</file>
                </transformer>
              </transformers>
              <!-- Relocation also rewrites string constants, so generated code must not name these packages. -->
              <relocations>
                <relocation>
                  <pattern>com.palantir.javapoet</pattern>
                  <shadedPattern>dev.pooled.processor.shaded.javapoet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.pooled.option</pattern>
                  <shadedPattern>dev.pooled.processor.shaded.option</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
          <systemPropertyVariables>
            <processor.jar>${project.build.directory}/${project.build.finalName}.jar</processor.jar>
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
      <!-- Pools every public type of java.base, java.sql and java.xml. -->
      <id>sweep</id>
      <properties>
        <excludedGroups>cost</excludedGroups>
      </properties>
    </profile>
    <profile>
      <!-- Prints the processor's time for 1, 50 and 500 pools, and for Jedis. -->
      <id>cost</id>
      <properties>
        <excludedGroups>sweep</excludedGroups>
        <groups>cost</groups>
      </properties>
    </profile>
  </profiles>
</project>
