package dev.pooled.engine.exec;

import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandle;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * The JAAS {@code Subject} and permissions of a thread, to run other code under. Up to JDK 22 they are part of the
 * {@code AccessControlContext}, which a new thread inherits along with the class loaders on its creator's stack. Later
 * the subject travels alone, through methods that Java 17 lacks.
 */
@SuppressWarnings("removal") // Used only on the JDKs that need it.
final class SecurityContext {
    private static final int JDK = Runtime.version().feature();
    private static final boolean HAS_ACCESS_CONTROL = JDK < 24;
    private static final @Nullable MethodHandle CURRENT = subjectMethod("current", Subject.class);
    private static final @Nullable MethodHandle CALL_AS =
            subjectMethod("callAs", Object.class, Subject.class, Callable.class);

    private final @Nullable AccessControlContext access = HAS_ACCESS_CONTROL ? AccessController.getContext() : null;
    private final @Nullable Subject subject = currentSubject();

    private static @Nullable MethodHandle subjectMethod(String name, Class<?> result, Class<?>... parameters) {
        return JDK < 23 ? null : Handles.ofStatic(Subject.class, name, result, parameters);
    }

    private static @Nullable Subject currentSubject() {
        try {
            return CURRENT == null ? null : (Subject) CURRENT.invokeExact();
        } catch (Throwable failure) {
            throw Handles.rethrow(failure);
        }
    }

    /** Makes something that must not capture the calling thread's context. */
    static <V> V withNone(PrivilegedAction<V> maker) {
        return HAS_ACCESS_CONTROL ? AccessController.doPrivileged(maker) : maker.run();
    }

    void run(Runnable task) {
        if (access == null) {
            runAsSubject(task);
        } else {
            AccessController.doPrivileged((PrivilegedAction<Boolean>) () -> runAsSubject(task), access);
        }
    }

    private boolean runAsSubject(Runnable task) {
        if (CALL_AS == null || subject == null) {
            task.run();
            return true;
        }
        try {
            Object unused = CALL_AS.invokeExact(subject, Executors.callable(task));
            return true;
        } catch (Throwable failure) {
            throw Handles.rethrow(failure);
        }
    }
}
