kind: sequences
title: "Perruchet & Desaulty (2008): forward probabilities"
question: Do learners find words that only forward transitional probabilities mark?
seeds: 24
patterns: [a x, d y, g z, b x, c x, e y, f y, h z, i z]
frequencies: [210, 210, 210, 70, 70, 70, 70, 70, 70]
tests:
  part_words: # on average, each of these is heard 70 times
    patterns: [b x, c x, e y, f y, h z, i z]
    ungrammatical: {patterns: [x a, x d, y d, y g, z a, z g]}
battery:
  leaderboard_only: true
  paper: Perruchet & Desaulty (2008)
  citation: "Perruchet & Desaulty (2008), Memory & Cognition, 36"
  result: Adults prefer words that only forward probabilities mark.
  version: 1
  read_in: the abstract, with the language as TRACX's authors built it
  evidence: second-hand
  developed_on_by: [tracx]
  preferences:
    - {name: forward, found: true, n: 24}
assumptions:
  - The abstract gives no figures. The 24 participants are our assumption, and unverified.
  - The words come in a random order, so that words and foils are equally frequent only on average.
