"""Real linkers as systems under test."""
