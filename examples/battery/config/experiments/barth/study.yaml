kind: sequences
title: "Barth, Stahl & Haider: serial reaction time"
question: Does a learner's surprise at an irregular square grow as people's slowing does?
trace: true
controls: false # they need a test set
process: # six squares. The next in the cycle 2-6-5-3-4-1 is regular, and no square repeats.
  words: 1152
  transitions: # [from, word, to, probability]
    - [2, 6, 6, 0.6]
    - [2, 1, 1, 0.1]
    - [2, 3, 3, 0.1]
    - [2, 4, 4, 0.1]
    - [2, 5, 5, 0.1]
    - [6, 5, 5, 0.6]
    - [6, 1, 1, 0.1]
    - [6, 2, 2, 0.1]
    - [6, 3, 3, 0.1]
    - [6, 4, 4, 0.1]
    - [5, 3, 3, 0.6]
    - [5, 1, 1, 0.1]
    - [5, 2, 2, 0.1]
    - [5, 4, 4, 0.1]
    - [5, 6, 6, 0.1]
    - [3, 4, 4, 0.6]
    - [3, 1, 1, 0.1]
    - [3, 2, 2, 0.1]
    - [3, 5, 5, 0.1]
    - [3, 6, 6, 0.1]
    - [4, 1, 1, 0.6]
    - [4, 2, 2, 0.1]
    - [4, 3, 3, 0.1]
    - [4, 5, 5, 0.1]
    - [4, 6, 6, 0.1]
    - [1, 2, 2, 0.6]
    - [1, 3, 3, 0.1]
    - [1, 4, 4, 0.1]
    - [1, 5, 5, 0.1]
    - [1, 6, 6, 0.1]
battery:
  leaderboard_only: true
  paper: Barth, Stahl & Haider
  citation: "Barth, Stahl & Haider, Assumptions of the process-dissociation procedure are violated in implicit sequence learning"
  version: 1
  read_in: the authors' data (github.com/methexp/pdl2, at f930338, data/pdl9.RData), with the means recomputed
  evidence: first-hand
  result: People are slower on irregular squares than on regular ones, by 13 ms in the first block and 49 ms in the last.
  axis: block
  slowing: # irregular minus regular, in ms
    - {name: 1, trials: [2, 144], regular: &cycle [2 6, 6 5, 5 3, 3 4, 4 1, 1 2], mean: 13.21, sd: 22.04, n: 147}
    - {name: 2, trials: [146, 288], regular: *cycle, mean: 24.36, sd: 20.91, n: 147}
    - {name: 3, trials: [290, 432], regular: *cycle, mean: 30.03, sd: 22.37, n: 147}
    - {name: 4, trials: [434, 576], regular: *cycle, mean: 32.68, sd: 27.65, n: 147}
    - {name: 5, trials: [578, 720], regular: *cycle, mean: 38.49, sd: 28.76, n: 147}
    - {name: 6, trials: [722, 864], regular: *cycle, mean: 41.39, sd: 29.98, n: 147}
    - {name: 7, trials: [866, 1008], regular: *cycle, mean: 47.24, sd: 25.84, n: 147}
    - {name: 8, trials: [1010, 1152], regular: *cycle, mean: 49.37, sd: 25.86, n: 147}
assumptions:
  - People's means leave out each block's first trial, errors, the trials after errors, and times outside 50 to
    1,000 ms. A learner sees every square, makes no errors, and has no breaks between blocks.
