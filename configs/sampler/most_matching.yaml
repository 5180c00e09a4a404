_target_: sampler.samplers.MostMatching
where: null
