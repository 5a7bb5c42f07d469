# Snakemake applies this to every run that names no other --workflow-profile.
rerun-incomplete: true
nolock: true  # the workflow takes a lock of its own, which a killed run does not leave behind
scheduler: greedy
