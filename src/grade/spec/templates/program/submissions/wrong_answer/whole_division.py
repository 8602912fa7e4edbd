count = int(input())
total = sum(int(input()) for _ in range(count))
print(total // count)
