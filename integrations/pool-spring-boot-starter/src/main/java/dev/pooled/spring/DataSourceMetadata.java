package dev.pooled.spring;

import dev.pooled.jdbc.PoolOwner;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;

/** What Boot reports as {@code jdbc.connections.*}. */
final class DataSourceMetadata implements DataSourcePoolMetadata {
    private final PoolOwner owner;

    DataSourceMetadata(PoolOwner owner) {
        this.owner = owner;
    }

    @Override
    public Float getUsage() {
        return (float) getActive() / getMax();
    }

    @Override
    public Integer getActive() {
        return owner.pool().stats().leased();
    }

    @Override
    public Integer getIdle() {
        return owner.pool().stats().available();
    }

    @Override
    public Integer getMax() {
        return owner.pool().options().max();
    }

    @Override
    public Integer getMin() {
        return owner.pool().options().min();
    }

    /** None, so that Boot's health check asks {@code isValid}. Its query must return one row, which the pool's need not. */
    @Override
    public @Nullable String getValidationQuery() {
        return null;
    }

    @Override
    public Boolean getDefaultAutoCommit() {
        return owner.isAutoCommit();
    }
}
