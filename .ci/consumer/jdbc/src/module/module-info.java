module app.jdbc {
    requires dev.pooled.jdbc;
}
