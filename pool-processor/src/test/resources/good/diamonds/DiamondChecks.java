package diamonds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;

public class DiamondChecks {
    interface Left {
        String name();

        CharSequence text() throws IOException, TimeoutException;

        List<? extends Number> numbers();

        <T> T pick(T value) throws Exception;
    }

    interface Right<N> {
        N name();

        String text() throws FileNotFoundException, InterruptedException;

        List<Integer> numbers();

        <U> U pick(U value) throws IOException;
    }

    interface Both extends Left, Right<String> {}

    static class Impl implements Both {
        public String name() { return "name"; }

        public String text() { return "text"; }

        public List<Integer> numbers() { return List.of(1); }

        public <V> V pick(V value) { return value; }
    }

    @Pooled(facade = Both.class)
    interface Boths extends ItemFactory<Both> {}

    public static void mergesADiamondToItsNarrowestResultAndCommonExceptions() throws Exception {
        try (var pool = new BothPool(Impl::new); var both = pool.client()) {
            assertThat(both.name() + both.text().strip() + both.numbers().get(0).compareTo(1) + both.pick("!"))
                    .isEqualTo("nametext0!");
        }
        assertThat(BothClient.class.getMethod("text").getExceptionTypes()).containsExactly(FileNotFoundException.class);
        assertThat(BothClient.class.getMethod("pick", Object.class).getExceptionTypes()).containsExactly(IOException.class);
    }

    interface Sink<T> {
        String put(T value);
    }

    interface TextSink {
        String put(String value);
    }

    interface Joined extends Sink<String>, TextSink {}

    static class JoinedImpl implements Joined {
        public String put(String value) { return "joined"; }
    }

    interface Twice<T> {
        String put(T value);

        String put(String value);
    }

    static class Overloads<T> implements Sink<T> {
        public String put(T value) { return "variable"; }

        public String put(String value) { return "string"; }

        public String put(java.util.Date value) { return "util"; }

        public String put(java.sql.Date value) { return "sql"; }
    }

    interface ErasedSink<T> extends Sink<T> {
        @Override
        String put(Object value);
    }

    static class ErasedImpl<T> implements ErasedSink<T> {
        public String put(Object value) { return "got " + value; }
    }

    @Pooled
    interface Joineds extends ItemFactory<Joined> {}

    @Pooled
    interface Twices extends ItemFactory<Twice<String>> {}

    @Pooled(name = "Number")
    interface NumberOverloads extends ItemFactory<Overloads<Number>> {}

    @Pooled(name = "Text")
    interface TextOverloads extends ItemFactory<Overloads<String>> {}

    @Pooled
    interface ErasedSinks extends ItemFactory<ErasedSink<String>> {}

    public static void keepsOverloadsApartEvenWhereTheirTypesShareASimpleName() {
        try (var pool = new NumberOverloadsPool(Overloads::new); var sink = pool.client()) {
            assertThat(List.of(sink.put(1), sink.put(""), sink.put(new java.util.Date()), sink.put(new java.sql.Date(0))))
                    .containsExactly("variable", "string", "util", "sql");
        }
    }

    public static void mergesOverloadsThatATypeArgumentMakesEqual() {
        try (var joineds = new JoinedPool(JoinedImpl::new); var joined = joineds.client();
                var texts = new TextOverloadsPool(Overloads::new); var text = texts.client()) {
            assertThat(joined.put("")).isEqualTo("joined");
            assertThat(((Sink<String>) joined).put("")).isEqualTo("joined");
            assertThat(text.put("")).isEqualTo("string");
        }
        assertThat(TwiceClient.class.getInterfaces()).contains(Twice.class);
    }

    public static void followsAnOverrideByErasure() {
        try (var pool = new ErasedSinkPool(ErasedImpl::new); var sink = pool.client()) {
            assertThat(sink.put(1)).isEqualTo("got 1");
        }
    }

    static class Base {
        public String text() { return "base"; }
    }

    interface Risky {
        Object text() throws IOException;
    }

    @Pooled(defaultFactory = true)
    static class Inheriting extends Base implements Risky {}

    public static void anInheritedImplementationDecidesResultAndExceptions() {
        try (var pool = new InheritingPool(); var item = pool.client()) {
            assertThat(item.text().length()).isEqualTo(4);
        }
    }
}
