"""People and their credentials, and the twins that test each rule."""
