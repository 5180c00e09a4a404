trials: 2
seed: 0
reference: null
objective: null
code_version: null
workers: 1
data_dir: null
output_dir: study
engine:
  _target_: sampler.study.engines.local.LocalEngine
  workers: 1
datasets:
  synthetic:
    name: synthetic
    n_nodes: 100
    mixing: 0.1
    skew: 0.2
    purity: 0.9
    assortativity: 0.5
    n_clusters: 32
    mean_degree: 10
    seed: 0
    load:
      _target_: sampler.synthetic_graph
      n_nodes: 100
      mixing: 0.1
      skew: 0.2
      purity: 0.9
      assortativity: 0.5
      n_clusters: 32
      mean_degree: 10
      seed: 0
samplers:
- _target_: sampler.samplers.Uniform
- _target_: sampler.samplers.RandomWalk
tasks:
- _target_: sampler.tasks.AttributeCoverage
sizes:
- 10
- 0.2
budget:
  neighbor_queries:
  - null
  - 5
  - 0.08
  attribute_queries: null
  queries: null
noise:
  blank:
  - 0
  - 0.2
  corrupt: 0
