package app.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Gets a generated pool as a bean, with a setting from the command line. */
@SpringBootApplication
public class Main {
    public static void main(String[] args) {
        String[] settings = {"--pooled.string-builder.max=7", "--spring.main.banner-mode=off", "--logging.level.root=warn"};
        try (var context = SpringApplication.run(Main.class, settings)) {
            System.out.println("a bean with max " + context.getBean(StringBuilderPool.class).options().max());
        }
    }
}
