"""What a study stores, which running writes and reporting reads."""
