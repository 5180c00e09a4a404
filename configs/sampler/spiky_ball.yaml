_target_: sampler.samplers.SpikyBall
p: 0.2
alpha: 0.0
gamma: 0.0
