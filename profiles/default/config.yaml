# Snakemake applies this to every run that names no other --workflow-profile.
rerun-incomplete: true
nolock: true  # the workflow takes a lock of its own, which a killed run does not leave behind
scheduler: greedy
# One job at a time on a workstation's GPU. The local scope keeps this from throttling a cluster.
resources: {gpu: 1}
set-resource-scopes: {gpu: local}
