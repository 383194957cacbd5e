kind: sequences
title: "Linzen & Gallagher (2017), Experiment 1: a class of sounds"
question: After a few words that all begin with voiced sounds, or all with voiceless ones, is a new sound of that class accepted?
lexicon: config/experiments/linzen_voicing/sounds.csv
pause: pause
# One set of five words. The list gives the onsets, and the phase deals the other sounds.
patterns: [start O1 V1 M1 W1, start O2 V2 M2 W2, start O3 V3 M3 W3, start O4 V4 M1 W2, start O5 V5 M2 W3]
slots: # what follows the onset at test
  REST: a l a | a m i | a n u | e l i | e m u | e n a | i l u | i m a | i n i | o l a | o m u | o n i | u l i | u m a | u n u
phases:
  - slots: {V1: i, V2: e, V3: a, V4: u, V5: o, M1: l, M2: m, M3: n, W1: a, W2: u, W3: i}
    tests:
      attested 1: {patterns: [start ATTESTED REST]}
      legal 1: {patterns: [start LEGAL REST]}
      illegal 1: {patterns: [start ILLEGAL REST]}
  - slots: {V1: e, V2: a, V3: u, V4: i, V5: o, M1: m, M2: l, M3: n, W1: u, W2: a, W3: i}
    tests:
      attested 2: {patterns: [start ATTESTED REST]}
      legal 2: {patterns: [start LEGAL REST]}
      illegal 2: {patterns: [start ILLEGAL REST]}
  - slots: {V1: e, V2: u, V3: o, V4: i, V5: a, M1: n, M2: l, M3: m, W1: i, W2: a, W3: u}
  - slots: {V1: e, V2: a, V3: u, V4: o, V5: i, M1: l, M2: n, M3: m, W1: u, W2: a, W3: i}
    tests:
      attested 4: {patterns: [start ATTESTED REST]}
      legal 4: {patterns: [start LEGAL REST]}
      illegal 4: {patterns: [start ILLEGAL REST]}
  - slots: {V1: a, V2: i, V3: e, V4: o, V5: u, M1: m, M2: n, M3: l, W1: u, W2: i, W3: a}
  - slots: {V1: i, V2: u, V3: e, V4: o, V5: a, M1: l, M2: m, M3: n, W1: i, W2: a, W3: u}
  - slots: {V1: o, V2: i, V3: a, V4: u, V5: e, M1: l, M2: m, M3: n, W1: i, W2: u, W3: a}
  - slots: {V1: u, V2: e, V3: a, V4: o, V5: i, M1: l, M2: m, M3: n, W1: i, W2: a, W3: u}
    tests:
      attested 8: {patterns: [start ATTESTED REST]}
      legal 8: {patterns: [start LEGAL REST]}
      illegal 8: {patterns: [start ILLEGAL REST]}
factor: list
conditions:
  "1": {slots: {O1: d, O2: g, O3: v, O4: dh, O5: z, ATTESTED: g, LEGAL: b, ILLEGAL: p}}
  "2": {slots: {O1: b, O2: g, O3: v, O4: dh, O5: z, ATTESTED: z, LEGAL: d, ILLEGAL: t}}
  "3": {slots: {O1: b, O2: d, O3: v, O4: dh, O5: z, ATTESTED: dh, LEGAL: g, ILLEGAL: k}}
  "4": {slots: {O1: b, O2: d, O3: g, O4: dh, O5: z, ATTESTED: d, LEGAL: v, ILLEGAL: f}}
  "5": {slots: {O1: b, O2: d, O3: g, O4: v, O5: dh, ATTESTED: v, LEGAL: z, ILLEGAL: s}}
  "6": {slots: {O1: b, O2: d, O3: g, O4: v, O5: z, ATTESTED: b, LEGAL: dh, ILLEGAL: th}}
  "7": {slots: {O1: t, O2: k, O3: f, O4: th, O5: s, ATTESTED: k, LEGAL: p, ILLEGAL: b}}
  "8": {slots: {O1: p, O2: k, O3: f, O4: th, O5: s, ATTESTED: s, LEGAL: t, ILLEGAL: d}}
  "9": {slots: {O1: p, O2: t, O3: f, O4: th, O5: s, ATTESTED: th, LEGAL: k, ILLEGAL: g}}
  "10": {slots: {O1: p, O2: t, O3: k, O4: th, O5: s, ATTESTED: t, LEGAL: f, ILLEGAL: v}}
  "11": {slots: {O1: p, O2: t, O3: k, O4: f, O5: th, ATTESTED: f, LEGAL: s, ILLEGAL: z}}
  "12": {slots: {O1: p, O2: t, O3: k, O4: f, O5: s, ATTESTED: p, LEGAL: th, ILLEGAL: dh}}
battery:
  leaderboard_only: true
  paper: Linzen & Gallagher (2017)
  citation: "Linzen & Gallagher (2017), Rapid generalization in phonotactic learning, Laboratory Phonology, Experiment 1"
  version: 1
  read_in: the authors' data (github.com/TalLinzen/rapid_phonotactic_generalization, at c3cf724), with the means recomputed
  evidence: first-hand
  result: People accept a new onset of the class after one set, and prefer the onsets that they heard only later.
  axis: sets heard
  endorsements:
    - {series: attested, name: 1, test: attested 1, conditions: &lists [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], mean: 77.78, sd: 33.45, n: 72}
    - {series: attested, name: 2, test: attested 2, conditions: *lists, mean: 88.73, sd: 21.04, n: 71}
    - {series: attested, name: 4, test: attested 4, conditions: *lists, mean: 91.55, sd: 18.87, n: 71}
    - {series: attested, name: 8, test: attested 8, conditions: *lists, mean: 92.96, sd: 19.45, n: 71}
    - {series: legal, name: 1, test: legal 1, conditions: *lists, mean: 77.78, sd: 30.13, n: 72}
    - {series: legal, name: 2, test: legal 2, conditions: *lists, mean: 73.94, sd: 31.46, n: 71}
    - {series: legal, name: 4, test: legal 4, conditions: *lists, mean: 79.58, sd: 29.97, n: 71}
    - {series: legal, name: 8, test: legal 8, conditions: *lists, mean: 79.58, sd: 27.49, n: 71}
    - {series: illegal, name: 1, test: illegal 1, conditions: *lists, mean: 56.94, sd: 37.81, n: 72}
    - {series: illegal, name: 2, test: illegal 2, conditions: *lists, mean: 62.68, sd: 36.57, n: 71}
    - {series: illegal, name: 4, test: illegal 4, conditions: *lists, mean: 61.27, sd: 37.98, n: 71}
    - {series: illegal, name: 8, test: illegal 8, conditions: *lists, mean: 57.04, sd: 39.00, n: 71}
assumptions:
  - Each sound is a word for a learner. Each of people's words is a string, which begins with a mark, so that a
    learner that predicts can predict the onset.
  - Vowels and middle consonants were dealt from shuffled decks, and were not logged. We deal them once for all
    seeds, and test each onset with 15 endings.
  - The sounds' features are model-labelled. Those of the vowels, and of l, m and n, are our assumption.
  - Different people had each amount of exposure. One learner is tested after each, since a test does not change it.
