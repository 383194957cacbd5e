# Snakemake reads this at every run. Its keys override those of any other profile.

# The workflow guards its folder itself, in a way that needs no --unlock after a crash.
nolock: true
rerun-incomplete: true
# It also judges staleness itself, by content, and passes that on as the date of one input.
rerun-triggers: [mtime]
# Every job takes one core, so there is nothing for the slower ILP scheduler to optimise.
scheduler: greedy
