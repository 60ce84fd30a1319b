"""The mistakes of redaction pipelines, for audits and diagnosis."""
