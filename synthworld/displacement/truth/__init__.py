"""The rules, the system that applies them, and the check of a stored package."""
