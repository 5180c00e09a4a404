_target_: sampler.samplers.Diffusion
