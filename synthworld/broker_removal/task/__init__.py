"""What a system says of each visit, and the metrics that follow from it."""
