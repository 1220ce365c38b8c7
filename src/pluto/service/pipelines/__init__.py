"""How the service runs each of the three pipelines."""
