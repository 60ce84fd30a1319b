"""Faulty verifiers and wallets, and the audit and the diagnosis that rest on them."""
