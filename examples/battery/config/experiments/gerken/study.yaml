kind: sequences
title: "Gerken (2006): the narrowest rule"
question: Do learners generalise a pattern from four varied strings, but not from four that all end alike?
seeds: 16
pause: "#"
novel_words: n1..n4
training: {strings_per_epoch: 48}
tests:
  new_syllables: {}
  own_syllable: {}
conditions:
  diagonal AAB:
    patterns: [a1 a1 b1, a2 a2 b2, a3 a3 b3, a4 a4 b4]
    tests: &AAB
      new_syllables: {pairs: [[n1 n1 n3, n1 n3 n1], [n2 n2 n4, n2 n4 n2]]}
      own_syllable: {pairs: [[n1 n1 b1, n1 b1 n1], [n2 n2 b1, n2 b1 n2]]}
  diagonal ABA:
    patterns: [a1 b1 a1, a2 b2 a2, a3 b3 a3, a4 b4 a4]
    tests: &ABA
      new_syllables: {pairs: [[n1 n3 n1, n1 n1 n3], [n2 n4 n2, n2 n2 n4]]}
      own_syllable: {pairs: [[n1 b1 n1, n1 n1 b1], [n2 b1 n2, n2 n2 b1]]}
  column AAB:
    patterns: [a1 a1 b1, a2 a2 b1, a3 a3 b1, a4 a4 b1]
    tests: *AAB
  column ABA:
    patterns: [a1 b1 a1, a2 b1 a2, a3 b1 a3, a4 b1 a4]
    tests: *ABA
battery:
  leaderboard_only: true
  paper: Gerken (2006)
  citation: "Gerken (2006), Cognition, 98"
  result: Infants carry the pattern to new syllables after varied strings. After strings that all end alike, they do so only
    if the test keeps that syllable.
  version: 2
  read_in: github.com/langcog/metalab, and github.com/mcfrank/rules for the design
  evidence: second-hand
  preferences:
    - {name: diagonal, test: new_syllables, conditions: [diagonal AAB, diagonal ABA], found: true, n: 16, published: 10.14 against 13.51 s}
    - {name: column, test: new_syllables, conditions: [column AAB, column ABA], found: false, n: 16, published: 10.18 against 10.74 s}
    - {name: column with its own syllable, test: own_syllable, conditions: [column AAB, column ABA], found: true, n: 16, published: 6.25 against 9.33 s}
assumptions:
  - We assume 48 strings, as in Marcus et al. (1999), and that half of each group hears each pattern.
