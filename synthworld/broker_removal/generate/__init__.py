"""How subscribers become listings, visits and messages."""
