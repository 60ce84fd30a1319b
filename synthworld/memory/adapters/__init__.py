"""Real stores, each in a fresh local folder. An adapter translates and never decides."""
