def top_k(numbers: list[int], k: int) -> list[int]:
    return sorted(numbers, reverse=True)[:k]
