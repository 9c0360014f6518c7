package names;

/** Hides the class of that name in java.lang from the whole package. */
public class Throwable {}
