"""One module for each outside program, with a probe that `pluto doctor` uses too."""
