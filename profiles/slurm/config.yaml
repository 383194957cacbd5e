# `snakemake --profile slurm`. docs/cluster.md explains these settings.

# For your cluster:

jobs: 50 # at most this many in the queue at once
default-resources:
  # slurm_account: my-account
  # slurm_partition: my-partition
  disk_mb: 0
resources: # the most that one job may ask for
  runtime: 240 # minutes; keep it within the partition's time limit
  mem_mb: 8000

# The rest can stay as it is.

executor: slurm
cores: 1 # for each job, so that a group of jobs asks for one core and the sum of their times
local-cores: 2
set-resource-scopes: {runtime: local} # the cap is for each job, not for the sum of those running
latency-wait: 60
# Results are written whole and checked by key. Without this, a job that is cancelled just as it
# ends would delete its finished result, which the next run has already counted on.
keep-incomplete: true
slurm-init-seconds-before-status-checks: 10
slurm-jobname-prefix: learnability
# Everything but the source cache, which is in a home directory that jobs may not be able to write.
shared-fs-usage: [persistence, input-output, software-deployment, sources, storage-local-copies]
# The workflow asks squeue and sacct itself. This only spares you the plugin's advice on the choice.
slurm-status-command: squeue
