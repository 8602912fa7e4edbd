-- The assignment's random numbers (PCG32). Put your imports above this, and your code below.
--
--     let dice = newDice seed
--         (drawn, dice') = below 6 dice
import Data.Bits (rotateR, shiftR, xor)
import Data.Word (Word32, Word64)

newtype Dice = Dice Word64

newDice :: Integer -> Dice
newDice seed = snd (next (Dice (109 + fromInteger seed)))

next :: Dice -> (Word32, Dice)
next (Dice old) = (bits `rotateR` fromIntegral (old `shiftR` 59), Dice (old * 6364136223846793005 + 109))
  where
    bits = fromIntegral (((old `shiftR` 18) `xor` old) `shiftR` 27)

-- A random whole number from 0 to n - 1, and the dice to use next.
below :: Int -> Dice -> (Int, Dice)
below n dice
  | toInteger r >= 4294967296 `mod` toInteger n = (fromInteger (toInteger r `mod` toInteger n), rest)
  | otherwise = below n rest
  where
    (r, rest) = next dice
