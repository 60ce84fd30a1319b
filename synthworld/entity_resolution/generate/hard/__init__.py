"""Generating the hard tiers: households that mislead, and sources that disagree on formats."""
