package dev.pooled.survival;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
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
            byte[] code = isEngine(name.replace('.', '/')) ? instrument(in.readAllBytes()) : in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(name, unreadable);
        }
    }

    private static boolean isEngine(String type) {
        return type.startsWith("dev/pooled/engine/") || type.startsWith("dev/pooled/support/");
    }

    private static byte[] instrument(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                MethodVisitor plain = super.visitMethod(access, name, type, generic, thrown);
                return name.equals("<clinit>") ? plain : new Steps(plain, access, name);
            }
        };
        new ClassReader(code).accept(visitor, 0);
        return writer.toByteArray();
    }

    private static final class Steps extends MethodVisitor {
        /** Foreign code that is known to write nothing. */
        private static final Set<String> PURE = Set.of("java/lang/Math", "java/lang/Object", "java/util/Objects");

        private static final Set<String> GETTERS = Set.of("size", "isEmpty", "ordinal");

        private final boolean isCallback;
        private final boolean isConstructor;
        private boolean hasHandlers;

        Steps(MethodVisitor next, int access, String name) {
            super(Opcodes.ASM9, next);
            isCallback = (access & Opcodes.ACC_SYNTHETIC) != 0 || name.equals("run");
            isConstructor = name.equals("<init>");
            hasHandlers = (access & Opcodes.ACC_SYNCHRONIZED) != 0;
        }

        private void changeIf(boolean may) {
            if (may) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Faults.class), "change", "()V", false);
            }
        }

        @Override
        public void visitCode() {
            super.visitCode();
            changeIf(isCallback);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String type) {
            super.visitTryCatchBlock(start, end, handler, type);
            hasHandlers = true;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String type) {
            super.visitFieldInsn(opcode, owner, name, type);
            changeIf(opcode == Opcodes.PUTSTATIC || (opcode == Opcodes.PUTFIELD && !isConstructor));
        }

        @Override
        public void visitInsn(int opcode) {
            boolean leaves = (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || opcode == Opcodes.ATHROW;
            changeIf((opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) || (leaves && hasHandlers));
            super.visitInsn(opcode);
        }

        private void step() {
            changeIf(hasHandlers);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(Faults.class), "step", "()V", false);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            // To the pool, an error on the way into a hook is that hook's own, so it would rightly not retry destroy.
            if (!owner.endsWith("/Hook$Method") && !owner.equals("dev/pooled/ItemConsumer")) {
                step();
            }
            // The tests implement some of the engine's interfaces.
            boolean mayWrite = (isInterface || !isEngine(owner)) && !PURE.contains(owner) && !GETTERS.contains(name);
            changeIf(mayWrite);
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
            changeIf(mayWrite);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle link, Object... values) {
            step();
            super.visitInvokeDynamicInsn(name, type, link, values);
        }
    }
}
