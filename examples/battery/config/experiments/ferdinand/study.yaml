kind: sequences
title: "Ferdinand, Yu & Marzen: guessing the next symbol"
question: Do a learner's expectations follow people's guesses, as they learn three binary processes?
trace: true
controls: false # they need a test set
factor: process
conditions: # each transition is [from, word, to, probability]
  noisy periodic:
    process: {words: 350, transitions: [[s0, 1, s1, 1], [s1, 0, s0, 0.9], [s1, 1, s0, 0.1]]}
  double:
    process: {words: 350, start: s0, transitions: [[s0, 1, s0, 0.7], [s0, 0, s1, 0.3], [s1, 0, s2, 1], [s2, 1, s0, 1]]}
  even:
    process: {words: 350, transitions: [[s0, 0, s0, 0.7], [s0, 1, s1, 0.3], [s1, 1, s0, 1]]}
battery:
  leaderboard_only: true
  paper: Ferdinand, Yu & Marzen
  citation: "Ferdinand, Yu & Marzen, Humans are resource rational predictors in three sequence learning tasks (submitted)"
  version: 1
  read_in: the authors' data (github.com/vanferdi/resource-rational-prediction, at a13d382; CC0), with the means
    computed from first visits, up to trial 350
  evidence: first-hand
  result: People's guesses depend on the last few symbols, and grow surer with practice.
  guesses: # how often people guessed 1, after these three symbols (the oldest first)
    - {condition: noisy periodic, after: 0 1 0, word: 1, trials: [4, 50], mean: 84.53, sd: 18.84, n: 29}
    - {condition: noisy periodic, after: 0 1 0, word: 1, trials: [51, 150], mean: 92.63, sd: 11.79, n: 29}
    - {condition: noisy periodic, after: 0 1 0, word: 1, trials: [151, 350], mean: 94.28, sd: 12.55, n: 28}
    - {condition: noisy periodic, after: 0 1 1, word: 1, trials: [4, 50], mean: 70.11, sd: 38.42, n: 29}
    - {condition: noisy periodic, after: 0 1 1, word: 1, trials: [51, 150], mean: 77.92, sd: 31.85, n: 29}
    - {condition: noisy periodic, after: 0 1 1, word: 1, trials: [151, 350], mean: 84.93, sd: 24.41, n: 27}
    - {condition: noisy periodic, after: 1 0 1, word: 1, trials: [4, 50], mean: 22.03, sd: 26.14, n: 29}
    - {condition: noisy periodic, after: 1 0 1, word: 1, trials: [51, 150], mean: 14.91, sd: 24.49, n: 29}
    - {condition: noisy periodic, after: 1 0 1, word: 1, trials: [151, 350], mean: 8.85, sd: 20.36, n: 28}
    - {condition: noisy periodic, after: 1 1 0, word: 1, trials: [4, 50], mean: 66.67, sd: 37.11, n: 24}
    - {condition: noisy periodic, after: 1 1 0, word: 1, trials: [51, 150], mean: 82.04, sd: 23.02, n: 29}
    - {condition: noisy periodic, after: 1 1 0, word: 1, trials: [151, 350], mean: 88.37, sd: 18.68, n: 27}
    - {condition: noisy periodic, after: 1 1 1, word: 1, trials: [4, 50], mean: 47.92, sd: 39.11, n: 24}
    - {condition: noisy periodic, after: 1 1 1, word: 1, trials: [51, 150], mean: 29.73, sd: 29.10, n: 29}
    - {condition: noisy periodic, after: 1 1 1, word: 1, trials: [151, 350], mean: 21.49, sd: 23.73, n: 27}
    - {condition: double, after: 0 0 1, word: 1, trials: [4, 50], mean: 68.29, sd: 22.47, n: 29}
    - {condition: double, after: 0 0 1, word: 1, trials: [51, 150], mean: 81.09, sd: 14.60, n: 29}
    - {condition: double, after: 0 0 1, word: 1, trials: [151, 350], mean: 83.88, sd: 16.23, n: 29}
    - {condition: double, after: 0 1 0, word: 1, trials: [4, 50], mean: 53.67, sd: 42.36, n: 25}
    - {condition: double, after: 0 1 0, word: 1, trials: [51, 150], mean: 51.60, sd: 34.16, n: 29}
    - {condition: double, after: 0 1 0, word: 1, trials: [151, 350], mean: 45.28, sd: 33.65, n: 29}
    - {condition: double, after: 0 1 1, word: 1, trials: [4, 50], mean: 63.26, sd: 22.85, n: 29}
    - {condition: double, after: 0 1 1, word: 1, trials: [51, 150], mean: 80.09, sd: 17.44, n: 29}
    - {condition: double, after: 0 1 1, word: 1, trials: [151, 350], mean: 85.96, sd: 17.42, n: 29}
    - {condition: double, after: 1 0 0, word: 1, trials: [4, 50], mean: 47.62, sd: 29.29, n: 29}
    - {condition: double, after: 1 0 0, word: 1, trials: [51, 150], mean: 59.97, sd: 25.87, n: 29}
    - {condition: double, after: 1 0 0, word: 1, trials: [151, 350], mean: 68.49, sd: 24.00, n: 29}
    - {condition: double, after: 1 1 0, word: 1, trials: [4, 50], mean: 41.07, sd: 33.88, n: 29}
    - {condition: double, after: 1 1 0, word: 1, trials: [51, 150], mean: 36.11, sd: 30.32, n: 29}
    - {condition: double, after: 1 1 0, word: 1, trials: [151, 350], mean: 37.87, sd: 34.15, n: 29}
    - {condition: double, after: 1 1 1, word: 1, trials: [4, 50], mean: 73.07, sd: 21.95, n: 29}
    - {condition: double, after: 1 1 1, word: 1, trials: [51, 150], mean: 86.51, sd: 12.53, n: 29}
    - {condition: double, after: 1 1 1, word: 1, trials: [151, 350], mean: 86.83, sd: 14.82, n: 29}
    - {condition: even, after: 0 0 0, word: 1, trials: [4, 50], mean: 30.19, sd: 26.83, n: 35}
    - {condition: even, after: 0 0 0, word: 1, trials: [51, 150], mean: 26.37, sd: 21.76, n: 35}
    - {condition: even, after: 0 0 0, word: 1, trials: [151, 350], mean: 16.07, sd: 17.90, n: 34}
    - {condition: even, after: 0 0 1, word: 1, trials: [4, 50], mean: 65.53, sd: 21.12, n: 35}
    - {condition: even, after: 0 0 1, word: 1, trials: [51, 150], mean: 78.08, sd: 23.90, n: 35}
    - {condition: even, after: 0 0 1, word: 1, trials: [151, 350], mean: 73.24, sd: 25.27, n: 34}
    - {condition: even, after: 0 1 1, word: 1, trials: [4, 50], mean: 65.22, sd: 24.69, n: 35}
    - {condition: even, after: 0 1 1, word: 1, trials: [51, 150], mean: 66.89, sd: 26.78, n: 35}
    - {condition: even, after: 0 1 1, word: 1, trials: [151, 350], mean: 70.17, sd: 22.14, n: 34}
    - {condition: even, after: 1 0 0, word: 1, trials: [4, 50], mean: 36.73, sd: 23.86, n: 35}
    - {condition: even, after: 1 0 0, word: 1, trials: [51, 150], mean: 32.93, sd: 28.09, n: 35}
    - {condition: even, after: 1 0 0, word: 1, trials: [151, 350], mean: 21.07, sd: 20.00, n: 34}
    - {condition: even, after: 1 0 1, word: 1, trials: [4, 50], mean: 63.57, sd: 33.40, n: 35}
    - {condition: even, after: 1 0 1, word: 1, trials: [51, 150], mean: 68.58, sd: 28.47, n: 34}
    - {condition: even, after: 1 0 1, word: 1, trials: [151, 350], mean: 69.50, sd: 21.45, n: 34}
    - {condition: even, after: 1 1 0, word: 1, trials: [4, 50], mean: 37.84, sd: 21.57, n: 35}
    - {condition: even, after: 1 1 0, word: 1, trials: [51, 150], mean: 25.75, sd: 24.21, n: 35}
    - {condition: even, after: 1 1 0, word: 1, trials: [151, 350], mean: 24.25, sd: 21.34, n: 34}
    - {condition: even, after: 1 1 1, word: 1, trials: [4, 50], mean: 76.51, sd: 26.54, n: 31}
    - {condition: even, after: 1 1 1, word: 1, trials: [51, 150], mean: 71.92, sd: 27.28, n: 34}
    - {condition: even, after: 1 1 1, word: 1, trials: [151, 350], mean: 79.03, sd: 19.78, n: 34}
assumptions:
  - People saw 30 different streams. Each of our seeds draws its own.
  - That people were simply shown each symbol after guessing is unverified.
  - Some means rest on few trials.
