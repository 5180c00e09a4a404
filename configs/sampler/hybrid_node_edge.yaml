_target_: sampler.samplers.HybridNodeEdge
p: 0.8
