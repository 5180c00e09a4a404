_target_: sampler.samplers.CirculatedNeighbors
