"""Whether a redactor removes everybody's personal data from documents, and keeps the rest."""
