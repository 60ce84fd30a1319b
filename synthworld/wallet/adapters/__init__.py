"""Real libraries. Each runs as a program of its own, in the environment that has it."""
