class Tool<V> {
    public <T> T first(T own, V other) { return own; }
}
