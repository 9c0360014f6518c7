package dev.pooled.engine;

/** What the pool can expect of a hook. Counting hooks by role tells it what is on its way, and what is taking up room. */
enum Role {
    /** Will bring a new item. */
    CREATING,
    /** The same, but so slowly that another should be tried. */
    CREATING_SLOWLY,
    /** Will bring an item that was cleared away before it existed. */
    CREATING_IN_VAIN,
    /** Will bring back an item of the pool. */
    CHECKING,
    /** The same, but so slowly that another should be tried. */
    CHECKING_SLOWLY,
    /** Checks an item that has been cleared away. */
    CHECKING_IN_VAIN,
    DESTROYING,
    /** Ran past its timeout. It keeps its place under max until it returns. */
    OVERDUE;

    /** Whether its item is still meant for a caller. */
    boolean isWanted() {
        return this == CREATING || this == CREATING_SLOWLY || this == CHECKING || this == CHECKING_SLOWLY;
    }
}
