package dev.pooled.spring.app;

import dev.pooled.PoolRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Run in a JVM of its own, it uses each pool and prints what happened. */
@SpringBootApplication(proxyBeanMethods = false)
public class TestApplication {
    TestApplication() {}

    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(TestApplication.class, args)) {
            context.getBean(MailSender.class).send("hello");
            context.getBean(Rendering.class).render("index");
            context.getBean(PoolRegistry.class)
                    .pools()
                    .forEach(pool -> System.out.println(
                            pool.id() + " max=" + pool.options().max()));
            context.getBean(Journal.class).events.forEach(System.out::println);
            System.out.println("health=" + context.containsBean("poolsHealthIndicator"));
        }
    }
}
