_target_: sampler.samplers.DiffusionTree
