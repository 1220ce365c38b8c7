"""Free text → values: pay, dates, employment type, workplace and safe HTML."""
