import random

# The same seed must always give the same input.
random.seed(int(input()))
count = random.randint(1, 20)
print(count)
for _ in range(count):
    print(random.randint(-1000, 1000))
