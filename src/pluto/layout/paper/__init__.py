"""Papers, and the box that each part of a design has on one."""
