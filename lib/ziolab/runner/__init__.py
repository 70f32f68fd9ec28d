"""Execute, fill and compare notebooks. The commands are its interface."""
