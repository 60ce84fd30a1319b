"""Submissions, and their scores."""
