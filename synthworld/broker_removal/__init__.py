"""Listings on people-search sites, followed through removal and return."""
