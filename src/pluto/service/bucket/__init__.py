"""The service's parts for an S3 store. Import them late, as obstore is slow to load."""
