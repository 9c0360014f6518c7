package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import dev.pooled.processor.read.PreviewApis;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pools every public type of three JDK modules. A generic one is pooled raw, with wildcards and with arguments. */
@Tag("sweep")
class SweepTest {
    private static final Elements ELEMENTS = ((JavacTask)
                    ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, null))
            .getElements();

    @TempDir
    Path work;

    private record Item(Class<?> type, String source, boolean complete) {}

    @ParameterizedTest
    @EnumSource
    void everyTypeGetsAClientThatCompilesAndHasItsMethods(Compiler compiler) throws Exception {
        List<Item> items = new ArrayList<>();
        for (String module : List.of("java.base", "java.sql", "java.xml")) {
            publicTypesOf(module).forEach(type -> items.addAll(spellings(type)));
        }
        assertThat(items).hasSizeGreaterThan(1500);
        // For example, -Dsweep.only='java.nio.*'.
        items.removeIf(item -> !item.type.getName().matches(System.getProperty("sweep.only", ".*")));
        List<Path> sources = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            sources.add(Files.writeString(
                    Files.createDirectories(work.resolve("src/p" + i)).resolve("Factory.java"),
                    """
                    package p%d;
                    @SuppressWarnings({"rawtypes", "deprecation", "removal"})
                    public interface Factory {
                        @dev.pooled.annotation.Pooled
                        @SuppressWarnings("identity")
                        interface Of extends dev.pooled.ItemFactory<%s> {}
                    }
                    """.formatted(i, items.get(i).source)));
        }

        Build build = compiler.compile(sources, work).assertClean();

        assertThat(build.sources()).hasSize(2 * items.size());
        List<String> lacking = new ArrayList<>();
        try (URLClassLoader loader = build.load()) {
            for (int i = 0; i < items.size(); i++) {
                Item item = items.get(i);
                Class<?> client = Class.forName("p" + i + "." + item.type.getSimpleName() + "Client", true, loader);
                Set<String> offered = Arrays.stream(client.getMethods())
                        .map(SweepTest::nameAndArity)
                        .collect(Collectors.toSet());
                Arrays.stream(item.type.getMethods())
                        .filter(method ->
                                item.complete && !offered.contains(nameAndArity(method)) && isCallable(method))
                        .forEach(method -> lacking.add(item.source + " " + method.getName() + "\n"));
            }
        }
        assertThat(lacking).isEmpty();
        System.out.printf(Locale.ROOT, "%s swept %d item types%n", compiler, items.size());
    }

    @ParameterizedTest
    @EnumSource
    void everyInterfaceGetsAGuardThatCompilesOrAnErrorThatSaysWhyNot(Compiler compiler) throws Exception {
        List<Path> sources = new ArrayList<>();
        Path folder = Files.createDirectories(work.resolve("src"));
        for (String module : List.of("java.base", "java.sql", "java.xml")) {
            for (Class<?> type : publicTypesOf(module)) {
                if (type.isInterface() && !type.isSealed() && !type.isAnnotation()) {
                    sources.add(Files.writeString(folder.resolve("Of" + sources.size() + ".java"), """
        package p%1$d;
        @dev.pooled.annotation.Pooled(guard = %2$s.class)
        @SuppressWarnings({"rawtypes", "deprecation", "removal"})
        interface Of%1$d extends dev.pooled.ItemFactory<java.util.function.Supplier<%2$s>> {}
        """.formatted(
                                    sources.size(), type.getCanonicalName())));
                }
            }
        }
        // One error keeps a compiler from checking the generated code of the others.
        Set<String> refused = compiler
                .compile(sources, work.resolve("all"), List.of(new PooledProcessor()), List.of("-proc:only"))
                .diagnostics()
                .stream()
                .filter(diagnostic -> diagnostic.getMessage(Locale.ROOT).startsWith("[pooled:guard-"))
                .map(diagnostic -> Build.place(diagnostic).replaceFirst(":.*", ""))
                .collect(Collectors.toSet());
        assertThat(refused).hasSizeLessThan(sources.size() / 10);
        sources.removeIf(source -> refused.contains(source.getFileName().toString()));

        Build build = compiler.compile(sources, work.resolve("accepted")).assertClean();

        assertThat(build.sources().values())
                .filteredOn(source -> source.contains("extends Guarded<"))
                .hasSameSizeAs(sources);
        System.out.printf(
                Locale.ROOT, "%s swept %d guards, and refused %d%n", compiler, sources.size(), refused.size());
    }

    private static String nameAndArity(Method method) {
        return method.getName() + "/" + method.getParameterCount();
    }

    /** Leaves out what the manual says that a client lacks. */
    private static boolean isCallable(Method method) {
        return !Modifier.isStatic(method.getModifiers())
                && !method.getName().equals("finalize")
                && !isPreview(method)
                && !(Modifier.isNative(method.getModifiers()) && method.isVarArgs())
                && Arrays.stream(method.getParameterTypes()).allMatch(SweepTest::isApi);
    }

    private static List<Item> spellings(Class<?> type) {
        String name = type.getCanonicalName();
        List<Item> items = new ArrayList<>(List.of(new Item(type, name, true)));
        int arity = type.getTypeParameters().length;
        if (arity > 0) {
            items.add(new Item(type, name + "<" + "?, ".repeat(arity - 1) + "?>", false));
            if (Arrays.stream(type.getTypeParameters()).allMatch(variable -> variable.getBounds()[0] == Object.class)) {
                items.add(new Item(type, name + "<" + "Object, ".repeat(arity - 1) + "Object>", true));
                items.add(new Item(type, name + "<" + "String, ".repeat(arity - 1) + "Integer>", true));
            }
        }
        return items;
    }

    private static List<Class<?>> publicTypesOf(String moduleName) throws IOException {
        Module module = ModuleLayer.boot().findModule(moduleName).orElseThrow();
        Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", moduleName);
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.endsWith(".class") && file.contains("/"))
                    .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
                    .filter(name -> module.isExported(name.substring(0, name.lastIndexOf('.'))))
                    .sorted()
                    .<Class<?>>map(name -> Class.forName(module, name))
                    .filter(type -> type.getCanonicalName() != null && isApi(type))
                    .toList();
        }
    }

    private static boolean isApi(Class<?> type) {
        if (type.isArray() || type.isPrimitive()) {
            return type.isPrimitive() || isApi(type.getComponentType());
        }
        return Modifier.isPublic(type.getModifiers())
                && type.getModule().isExported(type.getPackageName())
                && !isPreview(type)
                && (type.getEnclosingClass() == null || isApi(type.getEnclosingClass()));
    }

    /** The mark of a preview API has class retention, so only a compiler sees it. */
    private static boolean isPreview(Class<?> type) {
        return PreviewApis.isMarked(ELEMENTS.getTypeElement(type.getCanonicalName()));
    }

    private static boolean isPreview(Method method) {
        return ELEMENTS.getTypeElement(method.getDeclaringClass().getCanonicalName()).getEnclosedElements().stream()
                .anyMatch(member ->
                        member.getSimpleName().contentEquals(method.getName()) && PreviewApis.isMarked(member));
    }
}
