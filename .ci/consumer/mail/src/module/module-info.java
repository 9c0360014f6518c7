module app.mail {
    requires static dev.pooled.annotation;
    requires dev.pooled;
}
