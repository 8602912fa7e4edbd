def top_k(numbers: list[int], k: int) -> None:
    print(sorted(numbers, reverse=True)[:k])
