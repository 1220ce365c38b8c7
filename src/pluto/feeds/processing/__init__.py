"""What a site adds to the pipeline: rewrites and a function before judging, and a step after publishing."""
