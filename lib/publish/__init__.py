"""What chapters print with."""
