kind: sequences
title: "Linzen & Gallagher (2017), Experiment 2a: identical consonants"
question: When half the words repeat a consonant, is a new repetition accepted?
pause: "#"
# One set of eight words. The phase deals the vowels.
patterns: [g A g B, n B n D, p C p A, sh D sh C, j A k C, k B s A, m C j D, s D m B]
phases:
  - slots: {A: e, B: i, C: a, D: u}
    tests:
      identical attested 1: &identical_attested {patterns: [g V g W, n V n W, p V p W, sh V sh W]}
      identical new 1: &identical_new {patterns: [j V j W, k V k W, m V m W, s V s W]}
      arbitrary attested 1: &arbitrary_attested {patterns: [j V k W, k V s W, m V j W, s V m W]}
      arbitrary new 1: &arbitrary_new {patterns: [g V sh W, n V g W, p V n W, sh V p W]}
  - slots: {A: e, B: u, C: i, D: a}
    tests:
      identical attested 2: *identical_attested
      identical new 2: *identical_new
      arbitrary attested 2: *arbitrary_attested
      arbitrary new 2: *arbitrary_new
  - slots: {A: e, B: a, C: u, D: i}
  - slots: {A: a, B: e, C: i, D: u}
    tests:
      identical attested 4: *identical_attested
      identical new 4: *identical_new
      arbitrary attested 4: *arbitrary_attested
      arbitrary new 4: *arbitrary_new
  - slots: {A: i, B: a, C: u, D: e}
  - slots: {A: a, B: e, C: u, D: i}
  - slots: {A: i, B: e, C: u, D: a}
  - slots: {A: a, B: u, C: e, D: i}
    tests:
      identical attested 8: *identical_attested
      identical new 8: *identical_new
      arbitrary attested 8: *arbitrary_attested
      arbitrary new 8: *arbitrary_new
  - slots: {A: a, B: i, C: u, D: e}
  - slots: {A: i, B: u, C: a, D: e}
  - slots: {A: a, B: u, C: i, D: e}
  - slots: {A: u, B: e, C: a, D: i}
  - slots: {A: i, B: a, C: e, D: u}
  - slots: {A: u, B: a, C: e, D: i}
  - slots: {A: a, B: i, C: e, D: u}
  - slots: {A: i, B: e, C: a, D: u}
    tests:
      identical attested 16: *identical_attested
      identical new 16: *identical_new
      arbitrary attested 16: *arbitrary_attested
      arbitrary new 16: *arbitrary_new
factor: first vowel at test
conditions:
  a: {slots: {V: a, W: e i u}}
  e: {slots: {V: e, W: a i u}}
  i: {slots: {V: i, W: a e u}}
  u: {slots: {V: u, W: a e i}}
battery:
  leaderboard_only: true
  paper: Linzen & Gallagher (2017)
  citation: "Linzen & Gallagher (2017), Rapid generalization in phonotactic learning, Laboratory Phonology, Experiment 2a"
  version: 1
  read_in: the authors' data (github.com/TalLinzen/rapid_phonotactic_generalization, at c3cf724), with the means recomputed
  evidence: first-hand
  result: People accept new repetitions after one set, and prefer the pairs that they heard only later.
  axis: sets heard
  endorsements:
    - {series: identical attested, name: 1, test: identical attested 1, conditions: &vowels [a, e, i, u], mean: 73.21, sd: 24.20, n: 70}
    - {series: identical attested, name: 2, test: identical attested 2, conditions: *vowels, mean: 86.43, sd: 18.88, n: 70}
    - {series: identical attested, name: 4, test: identical attested 4, conditions: *vowels, mean: 87.86, sd: 18.43, n: 70}
    - {series: identical attested, name: 8, test: identical attested 8, conditions: *vowels, mean: 89.64, sd: 16.20, n: 70}
    - {series: identical attested, name: 16, test: identical attested 16, conditions: *vowels, mean: 91.79, sd: 13.94, n: 70}
    - {series: identical new, name: 1, test: identical new 1, conditions: *vowels, mean: 71.43, sd: 23.03, n: 70}
    - {series: identical new, name: 2, test: identical new 2, conditions: *vowels, mean: 73.57, sd: 23.27, n: 70}
    - {series: identical new, name: 4, test: identical new 4, conditions: *vowels, mean: 80.36, sd: 23.27, n: 70}
    - {series: identical new, name: 8, test: identical new 8, conditions: *vowels, mean: 79.29, sd: 25.88, n: 70}
    - {series: identical new, name: 16, test: identical new 16, conditions: *vowels, mean: 78.93, sd: 24.68, n: 70}
    - {series: arbitrary attested, name: 1, test: arbitrary attested 1, conditions: *vowels, mean: 61.43, sd: 25.07, n: 70}
    - {series: arbitrary attested, name: 2, test: arbitrary attested 2, conditions: *vowels, mean: 76.07, sd: 22.29, n: 70}
    - {series: arbitrary attested, name: 4, test: arbitrary attested 4, conditions: *vowels, mean: 81.79, sd: 19.93, n: 70}
    - {series: arbitrary attested, name: 8, test: arbitrary attested 8, conditions: *vowels, mean: 87.86, sd: 16.89, n: 70}
    - {series: arbitrary attested, name: 16, test: arbitrary attested 16, conditions: *vowels, mean: 88.57, sd: 18.88, n: 70}
    - {series: arbitrary new, name: 1, test: arbitrary new 1, conditions: *vowels, mean: 63.57, sd: 28.13, n: 70}
    - {series: arbitrary new, name: 2, test: arbitrary new 2, conditions: *vowels, mean: 66.07, sd: 29.19, n: 70}
    - {series: arbitrary new, name: 4, test: arbitrary new 4, conditions: *vowels, mean: 65.00, sd: 28.04, n: 70}
    - {series: arbitrary new, name: 8, test: arbitrary new 8, conditions: *vowels, mean: 59.64, sd: 30.18, n: 70}
    - {series: arbitrary new, name: 16, test: arbitrary new 16, conditions: *vowels, mean: 66.79, sd: 31.20, n: 70}
assumptions:
  - Each sound is a word for a learner, and each of people's words is a string. Sounds have no features here, since
    only their identity matters.
  - The vowels were dealt from shuffled decks, and were not logged. We deal them once for all seeds, and test every
    pair of different vowels.
  - Different people had each amount of exposure. One learner is tested after each, since a test does not change it.
