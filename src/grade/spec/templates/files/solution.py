import sys

with open(sys.argv[1]) as file:
    lines = file.read().splitlines()
with open("numbered.txt", "w") as file:
    file.writelines(f"{number}: {line}\n" for number, line in enumerate(lines, 1))
print(len(lines))
