_target_: sampler.study.running.engines.local.LocalEngine
workers: ${workers} # processes; null is one for each core, unless the study takes only seconds
