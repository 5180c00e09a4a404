_target_: sampler.samplers.Seek
where: null
