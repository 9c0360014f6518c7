package dev.pooled.examples.manual;

/** A customer with a login of its own. */
public record Tenant(String name, String password) {}
