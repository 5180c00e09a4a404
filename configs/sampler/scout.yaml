_target_: sampler.samplers.Scout
look_ahead: 1.0
bonus: 1.0
structure: 0.0
max_neighbors: 2000
connected: false
where: null
