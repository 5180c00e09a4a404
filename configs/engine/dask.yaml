_target_: sampler.study.running.engines.dask.DaskEngine
address: null # a scheduler, as tcp://HOST:PORT; null starts a cluster on this machine
workers: ${workers} # of that cluster; null is one for each core
