kind: sequences
title: "Saffran, Aslin & Newport (1996): infants"
question: Do learners find four words in two minutes of an unbroken stream?
seeds: 24
patterns: [a1 a2 a3, b1 b2 b3, c1 c2 c3, d1 d2 d3]
training: {strings_per_epoch: 180, order: no_repeats}
tests:
  non_words:
    patterns: [a1 a2 a3, b1 b2 b3]
    ungrammatical: {patterns: [c2 a2 d3, d2 b2 c3]}
  part_words:
    patterns: [a1 a2 a3, b1 b2 b3]
    ungrammatical: {patterns: [c3 d1 d2, d3 c1 c2]}
battery:
  leaderboard_only: true
  paper: Saffran, Aslin & Newport (1996)
  citation: "Saffran, Aslin & Newport (1996), Science, 274, 1926-1928"
  result: Infants tell words from non-words, and from part-words.
  version: 1
  read_in: github.com/langcog/metalab
  evidence: second-hand
  developed_on_by: [ngram, parser, tracx]
  preferences: # seconds of looking, as mean (SD)
    - {name: non-words, test: non_words, found: true, n: 24, published: 7.97 (2.01) against 8.85 (2.20) s}
    - {name: part-words, test: part_words, found: true, n: 24, published: 6.77 (2.16) against 7.60 (2.06) s}
assumptions:
  - We number the syllables, and test two words against two foils of each kind.
  - That PARSER's authors developed it on this experiment is unverified.
