package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;

class DefaultFactories {
    @Pooled(defaultFactory = true) // error: default-factory | not a concrete class
    abstract static class Abstract {}

    @Pooled(defaultFactory = true) // error: default-factory | not static
    class Inner {}

    @Pooled(defaultFactory = true) // error: default-factory | no constructor without parameters
    static class Needy {
        Needy(int size) {}
    }

    @Pooled(defaultFactory = true) // error: default-factory | is private
    static class Shy {
        private Shy() {}
    }

    @Pooled(defaultFactory = true) // error: default-factory | throws more than Exception
    static class Wild {
        Wild() throws Throwable {}
    }

    @Pooled(defaultFactory = true) // error: default-factory | it is a factory
    static class Maker implements ItemFactory<String> {
        public String create() { return ""; }
    }

    @Pooled(defaultFactory = true)
    static class Box<T> {} // error: generic-class | Box
}
