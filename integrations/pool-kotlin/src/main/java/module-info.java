/** Leases for Kotlin, suspending and blocking. */
module dev.pooled.kotlin {
    requires transitive dev.pooled;
    requires transitive kotlin.stdlib;
    requires transitive kotlinx.coroutines.core;

    exports dev.pooled.kotlin;
}
