"""The two tasks: matching reports, and finding double registrations."""
