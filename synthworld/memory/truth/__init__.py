"""The rules, and who may know each value at each moment."""
