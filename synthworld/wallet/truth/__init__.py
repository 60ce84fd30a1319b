"""The rules, and the verifier and the wallet that keep them."""
