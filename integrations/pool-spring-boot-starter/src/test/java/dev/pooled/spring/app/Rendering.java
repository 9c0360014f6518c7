package dev.pooled.spring.app;

public interface Rendering {
    void render(String page);
}
