package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code of docs/configuration.md on the page's own properties file. */
class ConfigurationManualTest {
    @Test
    void theFileOverridesTheCode(@TempDir Path folder) throws IOException {
        String page = Files.readString(Path.of("../docs/configuration.md"));
        Path file = Files.writeString(folder.resolve("pools.properties"), page.split("```(properties)?", -1)[1]);

        Properties settings = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            settings.load(reader);
        }
        try (PoolRegistry pools = new PoolRegistry()) {
            Pool<StringBuilder> buffers = Pool.builder(StringBuilder::new)
                    .name("Buffers")
                    .max(10)
                    .configure(settings)
                    .configure(System.getenv())
                    .build();
            pools.register(buffers, StringBuilder.class);
            pools.checkSettings(settings);
            pools.checkSettings(System.getenv());

            assertThat(buffers.options().max()).isEqualTo(40);
            assertThat(buffers.options().leaseTimeout()).hasSeconds(5);
        }
    }
}
