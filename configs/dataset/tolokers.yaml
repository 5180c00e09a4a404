name: tolokers
load:
  _target_: sampler.load_dataset
  name: tolokers
  data_dir: ${data_dir}
