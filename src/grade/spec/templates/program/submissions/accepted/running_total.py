count = int(input())
total = 0
for _ in range(count):
    total += int(input())
print(total / count)
