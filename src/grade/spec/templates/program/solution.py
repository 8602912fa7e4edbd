count = int(input())
numbers = [int(input()) for _ in range(count)]
print(f"{sum(numbers) / count:.6f}")
