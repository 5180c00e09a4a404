"""The paper's figures and tables, built from stored results."""
