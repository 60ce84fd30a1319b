"""`households`, the best of our matchers: it repairs records, weighs evidence, and clusters."""
