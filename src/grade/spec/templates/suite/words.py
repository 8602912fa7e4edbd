def initials(name: str) -> str:
    if not name.split():
        raise ValueError("there is no word")
    return "".join(word[0] for word in name.split()).upper()
