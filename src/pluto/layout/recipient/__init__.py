"""The address and the names: collect their lines, plan the box, and fit each line."""
