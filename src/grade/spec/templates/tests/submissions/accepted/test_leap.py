import unittest

from leap import is_leap


class Leap(unittest.TestCase):
    def test_ordinary_years(self) -> None:
        self.assertTrue(is_leap(2024))
        self.assertFalse(is_leap(2023))

    def test_centuries(self) -> None:
        self.assertTrue(is_leap(2000))
        self.assertFalse(is_leap(1900))
