package dev.pooled.examples.spring;

import java.io.InputStream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.Resource;

/** Prints the titles of the feed that {@code --feed=file:news.xml} names, or of a sample. */
@SpringBootApplication
public class FeedApplication {
    /** Runs the application. */
    public static void main(String[] args) {
        SpringApplication.run(FeedApplication.class, args).close();
    }

    @Bean
    ApplicationRunner printTitles(FeedReader reader, @Value("${feed}") Resource feed) {
        return args -> {
            try (InputStream xml = feed.getInputStream()) {
                reader.titles(xml).forEach(System.out::println);
            }
        };
    }
}
