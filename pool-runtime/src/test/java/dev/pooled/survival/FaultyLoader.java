package dev.pooled.survival;

import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Loads the project anew, with a call of {@link Faults#step} before every call that the engine makes. */
final class FaultyLoader extends ClassLoader {
    FaultyLoader() {
        super(FaultyLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.pooled.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> known = findLoadedClass(name);
        if (known != null) {
            return known;
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            boolean isEngine = name.startsWith("dev.pooled.engine.") || name.startsWith("dev.pooled.support.");
            byte[] code = isEngine ? instrument(in.readAllBytes()) : in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private static byte[] instrument(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                MethodVisitor plain = super.visitMethod(access, name, type, generic, thrown);
                return name.equals("<clinit>") ? plain : new Steps(plain);
            }
        };
        new ClassReader(code).accept(visitor, 0);
        return writer.toByteArray();
    }

    private static final class Steps extends MethodVisitor {
        Steps(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        private void step() {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Faults.class), "step", "()V", false);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            // To the pool, an error on the way into a hook is that hook's own, so it would rightly not retry destroy.
            if (!owner.endsWith("/Hook$Method") && !owner.equals("dev/pooled/ItemConsumer")) {
                step();
            }
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String type, org.objectweb.asm.Handle link, Object... values) {
            step();
            super.visitInvokeDynamicInsn(name, type, link, values);
        }
    }
}
