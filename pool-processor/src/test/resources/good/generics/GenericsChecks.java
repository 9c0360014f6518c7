package generics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

@SuppressWarnings("rawtypes")
public class GenericsChecks {
    interface Pair<A, B> {
        A first(A a, B b);

        default <S extends A> S same(S value) {
            return value;
        }

        default <A> A hiding(A own, B inherited) {
            return own;
        }
    }

    interface Swapped<A, B> extends Pair<B, A> {}

    interface Toolbox extends Swapped<Integer, CharSequence> {
        default <T> T call(Supplier<T> holder) {
            return holder.get();
        }

        default <T extends Number & Comparable<T>> T larger(T one, T other) {
            return one.compareTo(other) > 0 ? one : other;
        }

        default <T extends Object & Comparable<? super T>, L extends List<? extends T>> T head(L list) {
            return list.get(0);
        }

        default <E extends Enum<E>> E constant(Class<E> type, String name) {
            return Enum.valueOf(type, name);
        }

        default <Toolbox, Throwable> Toolbox namedLikeClasses(Toolbox value, Throwable other) {
            return value;
        }

        default <X extends Exception> void raise(X failure) throws X {
            throw failure;
        }
    }

    @Pooled(facade = Toolbox.class)
    interface Toolboxes extends ItemFactory<Toolbox> {}

    public static void keepsMethodVariablesBoundsAndSwappedParameters() {
        Toolboxes toolboxes = () -> new Toolbox() {
            public CharSequence first(CharSequence a, Integer b) { return a + ":" + b; }
        };
        try (var pool = new ToolboxPool(toolboxes); var client = pool.client()) {
            for (Toolbox toolbox : List.of(client, pool.facade())) {
                assertThat(toolbox.first("a", 1)).hasToString("a:1");
                assertThat(toolbox.same("text").length()).isEqualTo(4);
                assertThat(toolbox.hiding(2.5, 1)).isEqualTo(2.5);
                assertThat(toolbox.call(() -> "held")).isEqualTo("held");
                assertThat(toolbox.larger(3, 4)).isEqualTo(4);
                assertThat(toolbox.<String, List<String>>head(List.of("x"))).isEqualTo("x");
                assertThat(toolbox.constant(TimeUnit.class, "DAYS")).isEqualTo(TimeUnit.DAYS);
                assertThat(toolbox.namedLikeClasses("kept", 1)).isEqualTo("kept");
                IOException failure = new IOException();
                assertThatThrownBy(() -> toolbox.raise(failure)).isSameAs(failure);
            }
        }
    }

    static class Box<T, X extends Exception> {
        T value;

        Box(T value) {
            this.value = value;
        }

        public T get() throws X {
            return value;
        }

        public void set(T value) {
            this.value = value;
        }

        public List<T> all() {
            return List.of(value);
        }

        public void replace(List<T> values) {}

        public void visit(Consumer<? super T> visitor) {
            visitor.accept(value);
        }

        public <R> R map(Function<? super T, ? extends R> mapper) {
            return mapper.apply(value);
        }

        public <S extends T> void setNarrower(S value) {
            this.value = value;
        }

        public Lid lid() {
            return new Lid();
        }

        public class Lid {
            public T peek() {
                return value;
            }
        }
    }

    @Pooled(name = "Text")
    interface TextBoxes extends ItemFactory<Box<String, IOException>> {}

    @Pooled(name = "Bytes")
    interface ArrayBoxes extends ItemFactory<Box<byte[], RuntimeException>> {}

    @Pooled(name = "Upper")
    interface UpperBoxes extends ItemFactory<Box<? extends Number, ?>> {}

    @Pooled(name = "Lower")
    interface LowerBoxes extends ItemFactory<Box<? super Integer, RuntimeException>> {}

    @Pooled(name = "Raw")
    interface RawBoxes extends ItemFactory<Box> {}

    @Pooled(name = "Raw")
    interface RawLists extends ItemFactory<List> {}

    @Pooled
    interface RawAboveAPlainInterface extends ItemFactory<java.util.concurrent.ScheduledFuture> {}

    @Pooled
    interface RawOverridingAGenericMethod extends ItemFactory<java.time.chrono.ChronoLocalDateTime> {}

    @Pooled(name = "Any")
    interface AnyLists extends ItemFactory<List<?>> {}

    @Pooled
    interface Lids extends ItemFactory<Box<String, IOException>.Lid> {}

    public static void resolvesResultsAndExceptionsOfAGenericClass() throws Exception {
        try (var pool = new TextBoxPool(() -> new Box<>("a")); var box = pool.client()) {
            box.set("b");
            assertThat(box.lid().peek().concat(box.get())).isEqualTo("bb");
        }
        assertThat(TextBoxClient.class.getMethod("get").getExceptionTypes()).containsExactly(IOException.class);
    }

    public static void acceptsAnArrayAsATypeArgument() {
        try (var pool = new BytesBoxPool(() -> new Box<>(new byte[3])); var box = pool.client()) {
            assertThat(box.get().length).isEqualTo(3);
        }
    }

    public static void anInnerClassSeesTheArgumentsOfItsOuterClass() {
        try (var pool = new LidPool(() -> new Box<String, IOException>("in").lid()); var lid = pool.client()) {
            assertThat(lid.peek().length()).isEqualTo(2);
        }
    }

    public static void anUpperBoundedItemCanBeReadButNotWritten() throws Exception {
        try (var pool = new UpperBoxPool(() -> new Box<Integer, IOException>(5)); var box = pool.client()) {
            List<? extends Number> all = box.all();
            assertThat(all.get(0).intValue() + box.get().intValue() + box.map(Number::intValue)).isEqualTo(15);
        }
        assertThat(UpperBoxClient.class.getMethods())
                .extracting(Method::getName)
                .contains("visit", "lid")
                .doesNotContain("set", "replace", "setNarrower");
    }

    public static void aLowerBoundedItemCanBeWritten() {
        try (var pool = new LowerBoxPool(() -> new Box<Number, RuntimeException>(1.5)); var box = pool.client()) {
            box.setNarrower(2);
            assertThat(box.get()).isEqualTo(2);
        }
    }

    public static void aWildcardInterfaceGetsAClientThatDoesNotImplementIt() {
        try (var pool = new AnyListPool(() -> List.of("x")); var list = pool.client()) {
            assertThat(list.get(0)).isEqualTo("x");
            assertThat(AnyListClient.class.getInterfaces()).containsExactly(AutoCloseable.class);
        }
    }

    public static void aRawItemHasErasedMembers() throws Exception {
        try (var boxes = new RawBoxPool(() -> new Box<String, IOException>("a")); var box = boxes.client();
                var lists = new RawListPool(ArrayList::new); var list = lists.client()) {
            box.set(1);
            list.add(box.get());
            assertThat(((List<?>) list).get(0)).isEqualTo(1);
        }
    }
}
