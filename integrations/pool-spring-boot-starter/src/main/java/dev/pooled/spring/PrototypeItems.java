package dev.pooled.spring;

import dev.pooled.ItemFactory;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.MethodParameter;
import org.springframework.util.ReflectionUtils;

/** Has the container create and destroy a pool's items. */
final class PrototypeItems<T> implements ItemFactory<T> {
    private static final Set<String> INJECTION_ANNOTATIONS = Set.of("Autowired", "Inject", "Resource");

    private final ConfigurableListableBeanFactory beans;
    private final Class<T> itemType;
    private final String beanName;

    PrototypeItems(ConfigurableListableBeanFactory beans, Class<T> itemType) {
        this.beans = beans;
        this.itemType = itemType;
        this.beanName = findOrDefinePrototype();
        createDependencies();
    }

    String beanName() {
        return beanName;
    }

    @Override
    public T create() {
        return beans.getBean(beanName, itemType);
    }

    @Override
    public void destroy(T item) {
        beans.destroyBean(beanName, item);
    }

    private String findOrDefinePrototype() {
        List<String> all = List.of(beans.getBeanNamesForType(itemType));
        List<String> prototypes = all.stream().filter(beans::isPrototype).toList();
        if (prototypes.size() == 1) {
            return prototypes.get(0);
        }
        // After AOT processing, a definition added now would be created with none of its fields injected.
        if (!all.isEmpty() || AotDetector.useGeneratedArtifacts()) {
            throw new PoolSetupException(
                    "A pool of " + itemType.getName() + " needs one prototype bean of that type, but the beans are "
                            + all + " and the prototypes among them " + prototypes,
                    "Declare the item once, as a @Component or @Bean with @Scope(\"prototype\")");
        }
        RootBeanDefinition definition = new RootBeanDefinition(itemType);
        definition.setScope(BeanDefinition.SCOPE_PROTOTYPE);
        definition.setAutowireCandidate(false);
        ((BeanDefinitionRegistry) beans).registerBeanDefinition(itemType.getName(), definition);
        return itemType.getName();
    }

    /**
     * The thread that builds the pool holds the container's singleton lock while it waits for {@code min} items. A
     * worker that needed a singleton made would wait for that lock, so they are made here first.
     */
    private void createDependencies() {
        RootBeanDefinition definition = (RootBeanDefinition) beans.getMergedBeanDefinition(beanName);
        if (definition.getFactoryBeanName() != null) {
            beans.getBean(definition.getFactoryBeanName());
        }
        if (definition.getResolvedFactoryMethod() != null) {
            resolveParameters(definition.getResolvedFactoryMethod());
        } else {
            Constructor<?>[] constructors = itemType.getDeclaredConstructors();
            Arrays.stream(constructors)
                    .filter(constructor -> constructors.length == 1 || isInjected(constructor))
                    .forEach(this::resolveParameters);
        }
        ReflectionUtils.doWithFields(
                itemType, field -> resolve(new DependencyDescriptor(field, false)), PrototypeItems::isInjected);
        ReflectionUtils.doWithMethods(itemType, this::resolveParameters, PrototypeItems::isInjected);
    }

    private static boolean isInjected(AnnotatedElement member) {
        return Arrays.stream(member.getAnnotations())
                .anyMatch(found ->
                        INJECTION_ANNOTATIONS.contains(found.annotationType().getSimpleName()));
    }

    private void resolveParameters(Executable executable) {
        for (int i = 0; i < executable.getParameterCount(); i++) {
            resolve(new DependencyDescriptor(MethodParameter.forExecutable(executable, i), false));
        }
    }

    private void resolve(DependencyDescriptor dependency) {
        dependency.setContainingClass(itemType);
        dependency.initParameterNameDiscovery(new DefaultParameterNameDiscoverer());
        try {
            beans.resolveDependency(dependency, beanName);
        } catch (NoUniqueBeanDefinitionException chosenByName) {
            // @Resource names its bean. If nothing does, creating the first item reports it.
            beans.getBeansOfType(dependency.getDependencyType());
        }
    }
}
