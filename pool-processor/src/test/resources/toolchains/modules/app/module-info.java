module app {
    requires static dev.pooled.annotation;
    requires dev.pooled;
    requires vendor;

    exports app;
}
