package names;

/** Shares its name with a class that generated code imports. */
public class Consumer {}
