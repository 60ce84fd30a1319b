"""The rules by name. Both tasks follow all of them."""

RULES = {
    "match.plain": "A name and an age that fit one person are enough. Fitting nobody is no match.",
    "name.heard": "A name fits if it sounds the same, however it is spelt.",
    "name.order": "The given and the family name may come in either order.",
    "age.estimate": "Ages fit within six years, or within two if neither is over 16.",
    "relatives.namesake": "Records that both name relatives, and share none, are of two people.",
    "relatives.split": "A person may be at any shelter, wherever their relatives are.",
    "household.members": "Shared relatives do not make two different names one person.",
    "child.relatives": "A child without a name is known by a parent's full name and by age.",
    "move.again": "A person may register several times, and is where they registered last.",
    "doubt.namesakes": "If a report fits two people equally, one cannot tell.",
    "doubt.siblings": "Two registrations at one shelter on one day are of two people.",
}
