_target_: sampler.samplers.DropDuplicates
