package dev.pooled;

/** The user's code that a pool calls. */
enum Hook {
    CREATE,
    IS_READY,
    PREPARE,
    RESET,
    DESTROY
}
