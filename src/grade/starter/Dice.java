// The assignment's random numbers (PCG32). Paste this below your own class, or save it as Dice.java.
//
//     Dice dice = new Dice(Long.parseUnsignedLong(scanner.next()));
//     int die = dice.below(6) + 1;
class Dice {
    private long state = 0;

    Dice(long seed) {
        next();
        state += seed;
        next();
    }

    long next() {
        long old = state;
        state = old * 6364136223846793005L + 109;
        int bits = (int) (((old >>> 18) ^ old) >>> 27);
        return Integer.toUnsignedLong(Integer.rotateRight(bits, (int) (old >>> 59)));
    }

    /** A random whole number from 0 to n - 1. */
    int below(int n) {
        while (true) {
            long r = next();
            if (r >= (1L << 32) % n) {
                return (int) (r % n);
            }
        }
    }
}
