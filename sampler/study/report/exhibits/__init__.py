"""The figures and tables of named experiments, which `outputs` hands to the report."""
