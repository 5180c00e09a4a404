"""This project's samplers, which are guided by content."""
