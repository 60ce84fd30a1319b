"""Real redactors, run in an environment of their own."""
