package dev.pooled.engine;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jetbrains.lincheck.jvm.agent.InstrumentationMode;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/**
 * Instruments the engine once for all races, and leaves out the classes that have no switch points. Left to itself,
 * Lincheck does it for each race, which takes seconds, and to every class, which makes each run several times slower.
 */
final class Agent implements ClassFileTransformer {
    private final SwitchPoints points;
    private final ClassFileTransformer lincheck;

    private Agent(SwitchPoints points, ClassFileTransformer lincheck) {
        this.points = points;
        this.lincheck = lincheck;
    }

    static void install(SwitchPoints points) {
        Instrumentation jvm = ByteBuddyAgent.install();
        InvocationHandler sparing = (proxy, method, arguments) -> {
            if (method.getName().equals("addTransformer")) {
                arguments[0] = new Agent(points, (ClassFileTransformer) arguments[0]);
            }
            return method.invoke(jvm, arguments);
        };
        LincheckInstrumentation.INSTANCE.attachJavaAgentStatically(
                (Instrumentation) Proxy.newProxyInstance(null, new Class<?>[] {Instrumentation.class}, sparing));
        LincheckInstrumentation.INSTANCE.install(InstrumentationMode.MODEL_CHECKING);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] code)
            throws IllegalClassFormatException {
        return name == null || points.spares(name.replace('/', '.'))
                ? null
                : lincheck.transform(loader, name, type, domain, code);
    }
}
