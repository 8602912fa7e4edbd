while (guess := int(input("Your guess: "))) != 42:
    print("Too low." if guess < 42 else "Too high.")
print("Correct!")
