package keyed;

record Tenant(String name) {}
