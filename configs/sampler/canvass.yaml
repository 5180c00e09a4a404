_target_: sampler.samplers.Canvass
degree: true
