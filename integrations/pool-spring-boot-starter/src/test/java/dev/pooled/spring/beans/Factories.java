package dev.pooled.spring.beans;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import dev.pooled.spring.app.Journal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Less usual ways to declare a pool. The ids {@code Note} and {@code Note.Page} give nested prefixes. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class Factories {
    @Bean
    NoteFactory noteFactory() {
        return new NoteFactory();
    }

    public static class Note {
        public boolean checked;
    }

    @Pooled(spring = true)
    public static class NoteFactory implements ItemFactory<Note>, PreparationStrategy<Note> {
        @Override
        public Note create() {
            return new Note();
        }

        @Override
        public boolean isReady(Note note) {
            note.checked = true;
            return true;
        }
    }

    @Component
    @Profile("drafts")
    @Pooled(name = "Draft", spring = true)
    public static class DraftFactory implements ItemFactory<Note> {
        @Override
        public Note create() {
            return new Note();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @Profile("drafts")
    @interface WhileDrafting {}

    @Component
    @WhileDrafting
    @Pooled(name = "Sketch", spring = true)
    public static class SketchFactory implements ItemFactory<Note> {
        @Override
        public Note create() {
            return new Note();
        }
    }

    @Pooled(defaultFactory = true, spring = true)
    public record Entry(Journal journal) {}

    @Component
    @ConditionalOnProperty(name = "buffers.enabled", matchIfMissing = true)
    @Pooled(spring = true)
    static class BufferFactory implements ItemFactory<byte[]> {
        @Override
        public byte[] create() {
            return new byte[8];
        }
    }

    @Component
    @Pooled(spring = true)
    public static class LinesFactory implements ItemFactory<List<String>> {
        @Override
        public List<String> create() {
            return new ArrayList<>();
        }
    }

    @Bean
    PreparationStrategy<List<String>> addsAHeading() {
        return lines -> lines.add("heading");
    }

    @Bean
    PreparationStrategy<List<Integer>> addsANumber() {
        return numbers -> numbers.add(1);
    }

    @Pooled(name = "Note", defaultFactory = true, spring = true)
    public static class Page {
        @Autowired
        public Journal journal;
    }
}
