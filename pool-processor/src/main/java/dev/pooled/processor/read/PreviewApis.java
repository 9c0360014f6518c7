package dev.pooled.processor.read;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/** Recognises the parts of the JDK that compile only with {@code --enable-preview}. */
public final class PreviewApis {
    /**
     * Under {@code --release}, javac hides the mark from processors. These are the preview instance methods of ordinary
     * classes in the long-term releases, each with its number of parameters.
     */
    private static final Map<String, Set<String>> UNMARKED = Map.of(
            "RELEASE_21",
            Set.of(
                    "java.lang.Class.isUnnamedClass/0",
                    "java.lang.Module.isNativeAccessEnabled/0",
                    "java.lang.ModuleLayer.Controller.enableNativeAccess/1",
                    "java.nio.channels.FileChannel.map/4"),
            "RELEASE_25",
            Set.of("javax.crypto.EncryptedPrivateKeyInfo.getKey/1", "javax.crypto.EncryptedPrivateKeyInfo.getKey/2"));

    private PreviewApis() {}

    public static boolean isMarked(Element element) {
        return Annotations.has(element, "jdk.internal.javac.PreviewFeature");
    }

    static boolean includes(ExecutableElement method, SourceVersion release) {
        TypeElement owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
        String key = owner.getQualifiedName() + "." + method.getSimpleName() + "/"
                + method.getParameters().size();
        return isMarked(method)
                || UNMARKED.getOrDefault(release.name(), Set.of()).contains(key);
    }
}
