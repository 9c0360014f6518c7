module app.kotlin {
    requires dev.pooled.kotlin;
}
