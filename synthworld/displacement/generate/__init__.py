"""How households become registrations and reports."""
