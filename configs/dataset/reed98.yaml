name: reed98
load:
  _target_: sampler.load_dataset
  name: reed98
  data_dir: ${data_dir}
