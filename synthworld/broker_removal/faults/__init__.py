"""Faulty removal services, for audits, diagnosis and baselines."""
