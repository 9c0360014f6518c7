package dev.pooled.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class FirstProgramTest {
    @Test
    void itPrintsTheHashOfAbc() {
        var output = new ByteArrayOutputStream();
        PrintStream console = System.out;
        System.setOut(new PrintStream(output, true, UTF_8));
        try {
            DigestFactory.main(new String[0]);
        } finally {
            System.setOut(console);
        }

        assertThat(output.toString(UTF_8).strip())
                .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
