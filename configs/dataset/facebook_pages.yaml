name: facebook_pages
load:
  _target_: sampler.load_dataset
  name: facebook_pages
  data_dir: ${data_dir}
