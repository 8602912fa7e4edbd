#lang racket
;; The assignment's random numbers (PCG32). Write your own code below this.
;;
;;     (dice-seed! (read))
;;     (define die (+ (below 6) 1))
(define dice-state 0)

(define (dice-next!)
  (define old dice-state)
  (define bits (bitwise-bit-field (bitwise-xor (arithmetic-shift old -18) old) 27 59))
  (define turn (arithmetic-shift old -59))
  (set! dice-state (modulo (+ (* old 6364136223846793005) 109) (expt 2 64)))
  (modulo (bitwise-ior (arithmetic-shift bits (- turn)) (arithmetic-shift bits (- 32 turn))) (expt 2 32)))

(define (dice-seed! seed)
  (set! dice-state 0)
  (dice-next!)
  (set! dice-state (modulo (+ dice-state seed) (expt 2 64)))
  (void (dice-next!)))

;; A random whole number from 0 to n - 1.
(define (below n)
  (define r (dice-next!))
  (if (>= r (modulo (expt 2 32) n)) (modulo r n) (below n)))
