"""People without papers in shelters after a disaster, and those who look for them."""
