"""Text composed from rules in data files, with the place of every value known."""
