"""How a config becomes a stream of events and probes."""
