@SuppressWarnings("requires-automatic") // Its manifest fixes its name.
module app.redis {
    requires dev.pooled;
    requires dev.pooled.redis;
    // Lettuce is an automatic module, so it cannot say that it needs these.
    requires io.netty.handler;
    requires io.netty.resolver.dns;
}
