// NVIDIA's driver clears a buffer by uploading zeros, which it then keeps in the host's memory.

// Each group takes 1024 words.
KERNEL(clearWords, GLOBAL uint *words, uint first, uint count)
{
    for (uint i = GROUP * 1024 + LANE; i < min(GROUP * 1024 + 1024, count); i += LANES)
        words[first + i] = 0;
}
