package dev.pooled.engine;

/** Why an attempt to add an item failed, and whether that was in the item's first check or before. */
record CreationFailure(Throwable cause, boolean inPreparation) {}
