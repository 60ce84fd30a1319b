"""Submissions to both tasks, and their scores."""
