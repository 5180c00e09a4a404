"""From a sample drawn by chance to shares, means and sizes of its whole network."""
