package dev.pooled.processor;

import com.palantir.javapoet.ClassName;

/** Pooled's own types, by name: the processor's jar does not hold them. */
final class Api {
    static final String POOLED = "dev.pooled.annotation.Pooled";
    static final String POOLED_LIST = POOLED + ".List";

    static final ClassName ITEM_FACTORY = ClassName.get("dev.pooled", "ItemFactory");
    static final ClassName PREPARATION_STRATEGY = ClassName.get("dev.pooled", "PreparationStrategy");
    static final ClassName POOL_BUILDER = ClassName.get("dev.pooled", "PoolBuilder");
    static final ClassName POOL_OPTIONS = ClassName.get("dev.pooled", "PoolOptions");
    static final ClassName GENERATED = ClassName.get("dev.pooled.support", "Generated");
    static final ClassName GENERATED_POOL = ClassName.get("dev.pooled.support", "GeneratedPool");
    static final ClassName CLIENT_LEASE = ClassName.get("dev.pooled.support", "ClientLease");

    private Api() {}
}
