@SuppressWarnings("requires-automatic") // Their manifests fix their names.
open module app.spring {
    requires dev.pooled;
    requires dev.pooled.spring;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires static dev.pooled.annotation;
}
