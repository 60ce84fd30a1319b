"""Documents, composed by a grammar from the files in `text/`."""
