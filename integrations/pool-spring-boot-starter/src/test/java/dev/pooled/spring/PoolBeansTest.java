package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.Pool;
import dev.pooled.PoolListener;
import dev.pooled.PoolRegistry;
import dev.pooled.PreparationStrategy;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.MailSender;
import dev.pooled.spring.app.MailTransport;
import dev.pooled.spring.app.ReadPoolMailTransportPool;
import dev.pooled.spring.app.RendererPool;
import dev.pooled.spring.app.Rendering;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.beans.DraftNotePool;
import dev.pooled.spring.beans.EntryPool;
import dev.pooled.spring.beans.Factories;
import dev.pooled.spring.beans.ListPool;
import dev.pooled.spring.beans.NotePagePool;
import dev.pooled.spring.beans.NotePool;
import dev.pooled.spring.beans.SketchNotePool;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;

class PoolBeansTest extends ApplicationTestBase {
    static class HandBuilt {
        @Bean
        Pool<StringBuilder> buffers() {
            return Pool.<StringBuilder>builder(StringBuilder::new)
                    .name("Buffers")
                    .build();
        }
    }

    @Test
    void theRegistryHoldsEveryPoolBeanEvenWhenTheyAreLazy() {
        application.sources(HandBuilt.class);
        start(LAZY);
        PoolRegistry registry = bean(PoolRegistry.class);

        assertThat(registry.pools())
                .extracting(Pool::id)
                .containsExactlyInAnyOrder("ReadPool.MailTransport", "WritePool.MailTransport", "Renderer", "Buffers");
        assertThat(registry.get("ReadPool", MailTransport.class)).isSameAs(bean(ReadPoolMailTransportPool.class));
        assertThat(registry.get(StringBuilder.class)).isSameAs(context.getBean("buffers"));
    }

    static class SameId {
        @Bean
        Pool<Object> other() {
            return Pool.builder(Object::new).name("Renderer").build();
        }
    }

    @Test
    void twoPoolsWithOneIdStopStartUp() {
        application.sources(SameId.class);

        assertThatThrownBy(this::start).rootCause().hasMessageContainingAll("Renderer", "Set name");
    }

    static class Farewell {
        @Bean
        DisposableBean farewellMail(MailSender sender) {
            return () -> sender.send("goodbye");
        }
    }

    @Test
    void poolsCloseAfterTheirUsersAndBeforeTheirFactories() {
        application.sources(Farewell.class);
        start();
        List<String> events = events();

        context.close();

        assertThat(events)
                .filteredOn(event -> !event.startsWith("renderer"))
                .containsExactlyInAnyOrder(
                        "sent goodbye",
                        "transport destroyed",
                        "transport destroyed",
                        "transport destroyed",
                        "factory destroyed",
                        "journal destroyed")
                .endsWith("transport destroyed", "factory destroyed", "journal destroyed");
    }

    record Listener(Journal journal) implements PoolListener {
        @Override
        public void itemCreated(String poolId, Duration took) {
            journal.events.add("created in " + poolId);
        }
    }

    @Test
    void aListenerBeanHearsEveryPoolOnceAndFromItsStart() {
        application.sources(Listener.class, HandBuilt.class);
        start();
        bean(PoolRegistry.class).get(StringBuilder.class).lease().release();

        await().untilAsserted(() -> assertThat(events())
                .containsExactlyInAnyOrder(
                        "created in ReadPool.MailTransport",
                        "created in ReadPool.MailTransport",
                        "created in Renderer",
                        "created in Renderer",
                        "created in Buffers"));
    }

    @Test
    void aStrategyAssignedToOnePoolWinsThereAndIsUnusedElsewhere() {
        start(LAZY, "--spring.profiles.active=prepared");

        bean(WritePoolMailTransportPool.class).lease().release();
        assertThat(events()).containsOnly("sent write check");

        events().clear();
        bean(ReadPoolMailTransportPool.class).lease().release();
        assertThat(events()).containsOnly("sent general check");
    }

    static class SecondStrategy {
        @Bean
        PreparationStrategy<MailTransport> secondCheck() {
            return transport -> true;
        }
    }

    @Test
    void twoStrategiesForOnePoolStopStartUp() {
        application.sources(SecondStrategy.class);

        assertStartUpReport("--spring.profiles.active=prepared")
                .contains("generalCheck", "secondCheck", "@Prepares(ReadPoolMailTransportPool.class)");
    }

    static class WrongStrategy {
        @Bean
        @Prepares(RendererPool.class)
        PreparationStrategy<String> textCheck() {
            return text -> true;
        }
    }

    @Test
    void aStrategyForAnotherItemTypeStopsStartUp() {
        application.sources(WrongStrategy.class);

        assertStartUpReport().contains("textCheck", "RendererPool");
    }

    @Test
    void aFactorysOwnStrategyServesOnlyItsOwnPools() {
        application.sources(Factories.class);
        start("--spring.profiles.active=drafts");

        assertThat(bean(NotePool.class).<Boolean, RuntimeException>call(note -> note.checked))
                .isTrue();
        assertThat(bean(DraftNotePool.class).<Boolean, RuntimeException>call(note -> note.checked))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"drafts, 1", "other, 0"})
    void aComposedConditionOnTheFactoryAppliesToItsPool(String profile, int pools) {
        application.sources(Factories.class);
        start("--spring.profiles.active=" + profile);

        assertThat(context.getBeansOfType(SketchNotePool.class)).hasSize(pools);
    }

    @Test
    void theContainerFillsInAnItemsConstructor() {
        application.sources(Factories.class);
        start();

        bean(EntryPool.class).run(entry -> assertThat(entry.journal()).isSameAs(bean(Journal.class)));
    }

    static class PreparedButHandMade {
        @Bean
        NotePool notes() {
            return new NotePool(new Factories.NoteFactory());
        }

        @Bean
        @Prepares(NotePool.class)
        PreparationStrategy<Factories.Note> noteCheck() {
            return note -> true;
        }
    }

    @Test
    void aStrategyThatCannotReachItsPoolStopsStartUp() {
        application.sources(PreparedButHandMade.class);

        assertStartUpReport().contains("noteCheck", "NotePool", "spring = true");
    }

    static class Mocked {
        @Bean
        Pool<?> mock() {
            return (Pool<?>) Proxy.newProxyInstance(
                    Pool.class.getClassLoader(),
                    new Class<?>[] {Pool.class},
                    (proxy, method, args) -> switch (method.getName()) {
                        case "hashCode" -> 0;
                        case "equals" -> false;
                        default -> null;
                    });
        }
    }

    @Test
    void aMockedPoolIsLeftAlone() {
        application.sources(Mocked.class);
        start();

        assertThat(context.containsBean("mock")).isTrue();
        assertThat(bean(PoolRegistry.class).pools()).isNotEmpty().allMatch(pool -> pool.id() != null);
    }

    @Test
    void aStrategyMustMatchTheItemsTypeArguments() {
        application.sources(Factories.class);
        start();

        bean(ListPool.class).run(lines -> assertThat(lines).containsOnly("heading"));
    }

    @Test
    void aFactoryThatIsNotPublicGetsAConfiguredPool() {
        application.sources(Factories.class);
        start("--pooled.byte-array.max=3");

        assertThat(bean(PoolRegistry.class).get(byte[].class).options().max()).isEqualTo(3);
    }

    @Test
    void aPoolExistsOnlyUnderTheConditionsOfItsFactory() {
        application.sources(Factories.class);
        start("--pooled.draft.note.max=3", "--buffers.enabled=false");

        assertThat(context.containsBean("byteArrayPool")).isFalse();
        assertThat(context.getBeanNamesForType(DraftNotePool.class)).isEmpty();
    }

    @Test
    void prototypeItemsAreWiredAndClosedBeforeTheirLazyDependencies() {
        start(LAZY);
        bean(Rendering.class).render("index");
        List<String> events = events();

        context.close();

        assertThat(events).containsExactly("rendered index", "renderer closed", "renderer closed", "journal destroyed");
    }

    @Test
    void anItemThatIsNoBeanIsWiredAllTheSame() {
        application.sources(Factories.class);
        start();

        bean(NotePagePool.class).run(page -> assertThat(page.journal).isSameAs(bean(Journal.class)));
    }

    static class PagesFromAMethod {
        @Bean
        @Scope("prototype")
        Factories.Page page(MailSender sender) {
            sender.send("new page");
            return new Factories.Page();
        }
    }

    @Test
    void aPrototypeMethodMayNeedBeansThatDoNotExistYet() {
        application.sources(Factories.class, PagesFromAMethod.class);
        start(LAZY, "--pooled.note.page.min=1");

        assertThat(bean(NotePagePool.class).stats().allocated()).isEqualTo(1);
        assertThat(events()).containsExactly("sent new page");
    }

    static class SingletonItem {
        @Bean
        Factories.Page page() {
            return new Factories.Page();
        }
    }

    @Test
    void aSingletonItemStopsStartUp() {
        application.sources(Factories.class, SingletonItem.class);

        assertStartUpReport().contains("[page]", "@Scope(\"prototype\")");
    }
}
