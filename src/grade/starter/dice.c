/* The assignment's random numbers (PCG32). Paste this above your own code.
 *
 *     unsigned long long seed;
 *     scanf("%llu", &seed);
 *     dice_seed(seed);
 *     int die = below(6) + 1;
 */
#include <stdint.h>

static uint64_t dice_state;

uint32_t dice_next(void) {
    uint64_t old = dice_state;
    uint32_t bits = (uint32_t)(((old >> 18) ^ old) >> 27);
    uint32_t turn = (uint32_t)(old >> 59);
    dice_state = old * 6364136223846793005ULL + 109;
    return (bits >> turn) | (bits << ((32 - turn) % 32));
}

void dice_seed(uint64_t seed) {
    dice_state = 0;
    dice_next();
    dice_state += seed;
    dice_next();
}

/* A random whole number from 0 to n - 1. */
int below(int n) {
    for (;;) {
        uint32_t r = dice_next();
        if (r >= (1ULL << 32) % (uint32_t)n) {
            return (int)(r % (uint32_t)n);
        }
    }
}
