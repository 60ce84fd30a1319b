"""Retrieval and agent memory: does it leak, and does it forget?"""
