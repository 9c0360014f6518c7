package dev.pooled.engine;

/** Keeps a slot's word off the cache line of whatever lies before it. The slot's own cold fields pad the other side. */
@SuppressWarnings("unused")
abstract class SlotPadding {
    private int afterHeader;
    private long pad1, pad2, pad3, pad4, pad5, pad6;
}
