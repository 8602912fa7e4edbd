def in_order(numbers: list[int]) -> list[int]:
    return sorted(numbers)
