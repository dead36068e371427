"""Experiments on a real Slurm with many nodes and accounting, all on this host."""
