package names;

public record Message(String text) {}
