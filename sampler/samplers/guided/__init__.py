"""Our own samplers. Each pairs an explorer, which spends queries, with a chooser of nodes."""
