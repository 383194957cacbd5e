kind: sequences
title: "Marcus et al. (1999): a rule in new syllables"
question: Do learners carry the pattern ABA or ABB over to syllables that they have never heard?
seeds: 16
slots: {A: a1..a4, B: b1..b4}
pause: "#"
novel_words: n1..n4
training: {strings_per_epoch: 48}
factor: pattern
tests:
  new_syllables: {slots: {A: n1 n2, B: n3 n4}}
conditions:
  ABA:
    patterns: ["A:1 B A:1"]
    tests: {new_syllables: {ungrammatical: {patterns: ["A B:1 B:1"]}}}
  ABB:
    patterns: ["A B:1 B:1"]
    tests: {new_syllables: {ungrammatical: {patterns: ["A:1 B A:1"]}}}
battery:
  leaderboard_only: true
  paper: Marcus et al. (1999)
  citation: "Marcus, Vijayan, Bandi Rao & Vishton (1999), Science, 283"
  result: Infants tell the pattern that they heard from the other one, in new syllables.
  version: 1
  read_in: github.com/langcog/metalab, and github.com/mcfrank/rules for the design
  evidence: second-hand
  preferences:
    - {name: new syllables, found: true, n: 16, published: 9.00 against 6.30 s}
assumptions:
  - That infants heard each of the 16 strings three times is unverified.
  - Half of the participants hear each pattern.
