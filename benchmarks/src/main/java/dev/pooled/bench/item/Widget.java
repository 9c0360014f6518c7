package dev.pooled.bench.item;

/** An item that costs nothing to use. It is never written, so neighbours in memory do not slow each other. */
public final class Widget implements Numbered {
    private final int number;

    Widget(int number) {
        this.number = number;
    }

    @Override
    public int number() {
        return number;
    }
}
