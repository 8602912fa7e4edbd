def in_order(numbers: list[int]) -> list[int]:
    if not numbers:
        return []
    first, *rest = numbers
    return in_order([n for n in rest if n < first]) + [first] + in_order([n for n in rest if n >= first])
