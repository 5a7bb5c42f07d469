# snakemake --workflow-profile profiles/slurm --configfile config/paper.yaml --config device=cuda
# Copy this folder and add your site's slurm_account and slurm_partition to default-resources.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
rerun-incomplete: true
nolock: true
scheduler: greedy
default-resources:
  mem_mb: attempt * min(64000, 3000 + 3 * input.size_mb)
  runtime: attempt * 30
# The most for one submission, not for all. One that asks for more than a node has waits forever.
cores: 8
set-threads:
  encode_queries: 4
# A predictor takes seconds, so a dozen share one submission.
group-components:
  prediction: 12
