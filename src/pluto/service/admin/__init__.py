"""What the operator does and sees: job commands, sweeps, metrics and `pluto doctor`."""
