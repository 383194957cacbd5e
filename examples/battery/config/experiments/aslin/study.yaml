kind: sequences
title: "Aslin, Saffran & Newport (1998): frequency matched"
question: Do learners prefer words to part-words that they heard just as often?
seeds: 30
# A and B come 90 times each, and C and D 45. No word comes twice running, and each of the pairs
# A B and B A comes exactly 45 times.
patterns: [R A, R B, R A B A, R B A B, c1 c2 c3 A B, c1 c2 c3 B A, d1 d2 d3 A B, d1 d2 d3 B A]
frequencies: [7, 7, 7, 7, 9, 8, 8, 9]
slots: {A: [[a1, a2, a3]], B: [[b1, b2, b3]], R: c1 c2 c3 | d1 d2 d3}
tests:
  part_words:
    patterns: [c1 c2 c3, d1 d2 d3]
    ungrammatical: {patterns: [a3 b1 b2, b3 a1 a2]}
battery:
  leaderboard_only: true
  paper: Aslin, Saffran & Newport (1998)
  citation: "Aslin, Saffran & Newport (1998), Psychological Science, 9, 321-324"
  result: Infants tell words from part-words that they heard just as often.
  version: 1
  read_in: github.com/langcog/metalab
  evidence: second-hand
  developed_on_by: [ngram, tracx]
  preferences: # seconds of looking, as mean (SD)
    - {name: part-words, found: true, n: 30, published: 6.78 (1.97) against 7.36 (2.30) s}
assumptions:
  - A random order would not match the frequencies, so we shuffle short runs of words that do. One
    to three common words follow each rare one.
