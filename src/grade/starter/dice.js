// The assignment's random numbers (PCG32). Paste this above your own code.
//
//     const dice = new Dice(line.trim());
//     const die = dice.below(6) + 1;
class Dice {
  /** @param {string | number | bigint} seed Give a large seed as text, so that no digit is lost. */
  constructor(seed) {
    this.state = 0n;
    this.next();
    this.state = BigInt.asUintN(64, this.state + BigInt(seed));
    this.next();
  }

  /** @returns {number} */
  next() {
    const old = this.state;
    this.state = BigInt.asUintN(64, old * 6364136223846793005n + 109n);
    const bits = Number(BigInt.asUintN(32, ((old >> 18n) ^ old) >> 27n));
    const turn = Number(old >> 59n);
    return ((bits >>> turn) | (bits << (32 - turn))) >>> 0;
  }

  /**
   * @param {number} n
   * @returns {number} A random whole number from 0 to n - 1.
   */
  below(n) {
    for (;;) {
      const r = this.next();
      if (r >= 2 ** 32 % n) {
        return r % n;
      }
    }
  }
}
