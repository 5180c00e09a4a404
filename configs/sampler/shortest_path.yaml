_target_: sampler.samplers.ShortestPath
