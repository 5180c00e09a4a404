_target_: sampler.samplers.SIStar
refresh: 1.25
aggregate: mean
