_target_: sampler.samplers.PageRank
damping: 0.85
