_target_: sampler.samplers.KMeans
