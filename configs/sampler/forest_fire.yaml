_target_: sampler.samplers.ForestFire
p: 0.7
