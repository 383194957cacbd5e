kind: sequences
title: "Perruchet & Desaulty (2008): backward probabilities"
question: Do learners find words that only backward transitional probabilities mark?
seeds: 24
patterns: [x a, y d, z g, x b, x c, y e, y f, z h, z i]
frequencies: [210, 210, 210, 70, 70, 70, 70, 70, 70]
tests:
  part_words: # on average, each of these is heard 70 times
    patterns: [x b, x c, y e, y f, z h, z i]
    ungrammatical: {patterns: [a x, d x, d y, g y, a z, g z]}
battery:
  leaderboard_only: true
  paper: Perruchet & Desaulty (2008)
  citation: "Perruchet & Desaulty (2008), Memory & Cognition, 36"
  result: Adults prefer words that only backward probabilities mark.
  version: 1
  read_in: the abstract, with the language as TRACX's authors built it
  evidence: second-hand
  developed_on_by: [tracx]
  preferences:
    - {name: backward, found: true, n: 24}
assumptions:
  - The abstract gives no figures. The 24 participants are our assumption, and unverified.
  - The words come in a random order, so that words and foils are equally frequent only on average.
