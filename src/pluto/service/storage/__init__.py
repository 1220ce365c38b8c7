"""A job's files between the inbox and delivery, in folders or in S3."""
