"""The names and looks that all tables and figures share."""
