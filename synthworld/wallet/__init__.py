"""Presentations of SD-JWT VCs for verifiers, and DCQL requests for wallets."""
