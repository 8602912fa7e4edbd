# The assignment's random numbers (PCG32). Paste this above your own code.
#
#     dice = Dice(seed)
#     die = dice.below(6) + 1


class Dice:
    def __init__(self, seed: int) -> None:
        self.state = 0
        self.next()
        self.state = (self.state + seed) % 2**64
        self.next()

    def next(self) -> int:
        old = self.state
        self.state = (old * 6364136223846793005 + 109) % 2**64
        bits = (((old >> 18) ^ old) >> 27) % 2**32
        turn = old >> 59
        return ((bits >> turn) | (bits << (32 - turn))) % 2**32

    def below(self, n: int) -> int:
        """A random whole number from 0 to n - 1."""
        while True:
            r = self.next()
            if r >= 2**32 % n:
                return r % n
