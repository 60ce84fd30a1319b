"""Faulty tracing desks, for audits, diagnosis and baselines."""
