package dev.pooled.processor.model;

import com.palantir.javapoet.ClassName;

/** The types of Kotlin's libraries that generated code names where an item has suspend functions. */
public final class Kotlin {
    public static final ClassName UNIT = ClassName.get("kotlin", "Unit");
    public static final ClassName RESULTS = ClassName.get("kotlin", "ResultKt");
    public static final ClassName CONTINUATION = ClassName.get("kotlin.coroutines", "Continuation");
    public static final ClassName CONTINUATIONS = CONTINUATION.peerClass("ContinuationKt");
    public static final ClassName CONTEXT = CONTINUATION.peerClass("CoroutineContext");
    public static final ClassName INTRINSICS = ClassName.get("kotlin.coroutines.intrinsics", "IntrinsicsKt");
    public static final ClassName JOB = ClassName.get("kotlinx.coroutines", "Job");
    public static final ClassName JOBS = JOB.peerClass("JobKt");

    private Kotlin() {}
}
