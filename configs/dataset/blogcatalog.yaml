name: blogcatalog
load:
  _target_: sampler.load_dataset
  name: blogcatalog
  data_dir: ${data_dir}
