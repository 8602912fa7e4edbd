// The assignment's random numbers (PCG32). Paste this above your own code.
//
//     unsigned long long seed;
//     std::cin >> seed;
//     Dice dice(seed);
//     int die = dice.below(6) + 1;
#include <cstdint>

class Dice {
public:
    explicit Dice(std::uint64_t seed) {
        next();
        state += seed;
        next();
    }

    std::uint32_t next() {
        std::uint64_t old = state;
        state = old * 6364136223846793005ULL + 109;
        auto bits = static_cast<std::uint32_t>(((old >> 18) ^ old) >> 27);
        auto turn = static_cast<std::uint32_t>(old >> 59);
        return (bits >> turn) | (bits << ((32 - turn) % 32));
    }

    // A random whole number from 0 to n - 1.
    int below(int n) {
        while (true) {
            std::uint64_t r = next();
            if (r >= (1ULL << 32) % n) {
                return static_cast<int>(r % n);
            }
        }
    }

private:
    std::uint64_t state = 0;
};
