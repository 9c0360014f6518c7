package dev.pooled.bench.plan;

/** A table of the report. */
public enum Section {
    WORKLOADS("Workloads"),
    API("Other ways to lease"),
    KEYED("Keyed pools and shared limits"),
    OPTIONS("Options that should cost a lease nothing"),
    POLLUTED("Several pools and factory types in one JVM"),
    SIZES("Other sizes and thread counts"),
    OPERATIONS("Other operations"),
    MEMORY("Memory");

    private final String title;

    Section(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
