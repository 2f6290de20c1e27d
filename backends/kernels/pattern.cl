// Proves that results reach GL, and gives the transfer benchmark something to hand over.

/// Adds `step` times its index to each word, so the result shows both directions of sharing.
KERNEL(writePattern, GLOBAL uint *words, uint count, uint step)
{
    FOR_EACH_ITEM (i, count)
        words[i] += i * step;
}
