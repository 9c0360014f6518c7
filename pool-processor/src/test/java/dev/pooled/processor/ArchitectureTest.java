package dev.pooled.processor;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.pooled.processor";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    @Test
    void readersAndWritersMeetOnlyInTheModel() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("rounds")
                .definedBy(ROOT)
                .layer("read")
                .definedBy(ROOT + ".read")
                .layer("model")
                .definedBy(ROOT + ".model")
                .layer("write")
                .definedBy(ROOT + ".write")
                .whereLayer("read")
                .mayOnlyAccessLayers("model")
                .whereLayer("write")
                .mayOnlyAccessLayers("model")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .ensureAllClassesAreContainedInArchitecture()
                .check(CLASSES);
    }

    @Test
    void theModelAndTheWritersKnowNothingOfTheCompiler() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT + ".model", ROOT + ".write")
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("javax.lang.model..", "javax.annotation.processing..", "javax.tools..")
                                .and(not(equivalentTo(Modifier.class)))
                                .and(not(equivalentTo(Modifier[].class))))
                .check(CLASSES);
    }

    @Test
    void theModelHasOnlyFinalFields() {
        fields().that()
                .areDeclaredInClassesThat()
                .resideInAPackage(ROOT + ".model")
                .should()
                .beFinal()
                .check(CLASSES);
    }

    @Test
    void noDependencyCycleHasMoreThanEightClasses() {
        Map<String, Set<String>> uses = new HashMap<>();
        for (JavaClass type : CLASSES) {
            Set<String> used = uses.computeIfAbsent(topLevelName(type), name -> new HashSet<>());
            type.getDirectDependenciesFromSelf()
                    .forEach(dependency -> used.add(topLevelName(dependency.getTargetClass())));
        }
        Map<String, Set<String>> reached = new HashMap<>();
        uses.keySet().forEach(name -> reached.put(name, reach(name, uses, new HashSet<>())));

        assertThat(reached)
                .isNotEmpty()
                .allSatisfy((name, others) -> assertThat(others)
                        .filteredOn(
                                other -> reached.getOrDefault(other, Set.of()).contains(name))
                        .hasSizeLessThanOrEqualTo(8));
    }

    private static Set<String> reach(String from, Map<String, Set<String>> uses, Set<String> found) {
        for (String next : uses.getOrDefault(from, Set.of())) {
            if (found.add(next)) {
                reach(next, uses, found);
            }
        }
        return found;
    }

    private static String topLevelName(JavaClass type) {
        return type.getBaseComponentType().getName().replaceFirst("\\$.*", "");
    }
}
