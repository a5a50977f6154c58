"""Random values for forms."""

import random
import string

_FIRST_NAMES = ("Ada", "Bruno", "Chloe", "Dev", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Keiko")
_LAST_NAMES = ("Alder", "Brook", "Costa", "Dunn", "Evans", "Frost", "Gray", "Hale", "Ito", "Jensen", "Khan")
_WORDS = {
    "city": ("Lisbon", "Oslo", "Nairobi", "Osaka", "Lima", "Toronto", "Perth", "Lyon", "Pune", "Austin"),
    "country": ("Portugal", "Norway", "Kenya", "Japan", "Peru", "Canada", "Australia", "France", "India"),
    "color": ("red", "orange", "yellow", "green", "teal", "blue", "indigo", "violet", "black", "silver"),
}


def made_up(what: str, length: int = 8) -> str:
    if what == "name":
        return f"{random.choice(_FIRST_NAMES)} {random.choice(_LAST_NAMES)}"
    if what == "email":
        return f"{made_up('text', 10)}@example.com"
    if what == "number":
        return "".join(random.choice(string.digits[0 if at else 1 :]) for at in range(int(length)))
    if what in _WORDS:
        return random.choice(_WORDS[what])
    return "".join(random.choices(string.ascii_lowercase, k=int(length)))
