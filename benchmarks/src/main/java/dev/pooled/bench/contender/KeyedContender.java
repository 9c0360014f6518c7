package dev.pooled.bench.contender;

import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.TenantWidgetPool;

/** The keyed pools. */
public enum KeyedContender {
    POOLED,
    COMMONS,
    COMMONS_LEAN,
    HTTPCORE;

    /** Starts an empty pool. */
    @SuppressWarnings("unchecked") // Workloads only ever pass back the handles that they got.
    public KeyedLender<Object> open(TenantWidgetFactory factory, int max, int maxPerKey) {
        KeyedLender<?> lender = switch (this) {
            case POOLED ->
                new PooledKeyedLender(new TenantWidgetPool(
                        factory, builder -> builder.max(max).maxPerKey(maxPerKey)));
            case COMMONS, COMMONS_LEAN -> new CommonsKeyedLender(factory, max, maxPerKey, this == COMMONS_LEAN);
            case HTTPCORE -> new HttpCoreLender(factory, max, maxPerKey);
        };
        return (KeyedLender<Object>) lender;
    }
}
