"""One module for each thing that a clause can ask for."""
