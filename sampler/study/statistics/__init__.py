"""How samplers compare with the reference, from the trials' scores."""
