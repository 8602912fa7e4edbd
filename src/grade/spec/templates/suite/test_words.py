import unittest

from words import initials


class Initials(unittest.TestCase):
    def test_two_words(self) -> None:
        self.assertEqual(initials("red kite"), "RK")

    def test_no_word(self) -> None:
        self.assertRaises(ValueError, initials, " ")
