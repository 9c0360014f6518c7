module app.reactor {
    requires dev.pooled.reactor;
}
