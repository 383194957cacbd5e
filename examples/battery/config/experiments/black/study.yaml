kind: sequences
title: "Black & Hudson Kam: words, part-words and fakes"
question: Do learners go by transitional probabilities, or by each syllable's position in its word?
training: {strings_per_epoch: 192, order: no_repeats}
tests: # a fake is a word with one syllable replaced by another word's, from the same position
  word over part-word: {pairs: config/experiments/black/pairs.csv, keep: {contrast: word over part-word}}
  word over initial fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: word over initial fake}}
  word over medial fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: word over medial fake}}
  word over final fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: word over final fake}}
  part-word over initial fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: part-word over initial fake}}
  part-word over medial fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: part-word over medial fake}}
  part-word over final fake: {pairs: config/experiments/black/pairs.csv, keep: {contrast: part-word over final fake}}
factor: list
conditions:
  A1:
    patterns: [bi da ku, pa do ti, go la bu, tu pi ro]
    tests:
      word over part-word: &A1 {keep: {list: A1}}
      word over initial fake: *A1
      word over medial fake: *A1
      word over final fake: *A1
      part-word over initial fake: *A1
      part-word over medial fake: *A1
      part-word over final fake: *A1
  B1:
    patterns: [go ti bu, da tu bi, pi do pa, ro ku la]
    tests:
      word over part-word: &B1 {keep: {list: B1}}
      word over initial fake: *B1
      word over medial fake: *B1
      word over final fake: *B1
      part-word over initial fake: *B1
      part-word over medial fake: *B1
      part-word over final fake: *B1
  B2:
    patterns: [go ti bu, da tu bi, pi do pa, ro ku la]
    tests:
      word over part-word: &B2 {keep: {list: B2}}
      word over initial fake: *B2
      word over medial fake: *B2
      word over final fake: *B2
      part-word over initial fake: *B2
      part-word over medial fake: *B2
      part-word over final fake: *B2
battery:
  leaderboard_only: true
  paper: Black & Hudson Kam
  citation: "Black & Hudson Kam, Using output representations to reveal the underlying mechanisms of statistical
    learning (manuscript), doi:10.5281/zenodo.2574127"
  version: 1
  read_in: the authors' data and test pairs (github.com/AlexisBlack2g/OutputRepresentations_StatisticalLearning, at
    d6d7d69), with the means recomputed for the 42 people who heard native sounds
  evidence: first-hand
  result: People prefer words to part-words and to fakes, but have no preference between a part-word and a fake.
  accuracy: # choices of the kind that is named first
    - {test: word over part-word, conditions: &lists [A1, B1, A1, B2], mean: 65.77, sd: 18.33, n: 42}
    - {test: word over initial fake, conditions: *lists, mean: 64.29, sd: 15.01, n: 42}
    - {test: word over medial fake, conditions: *lists, mean: 65.77, sd: 15.63, n: 42}
    - {test: word over final fake, conditions: *lists, mean: 62.20, sd: 20.00, n: 42}
    - {test: part-word over initial fake, conditions: *lists, mean: 46.73, sd: 15.14, n: 42}
    - {test: part-word over medial fake, conditions: *lists, mean: 52.68, sd: 16.91, n: 42}
    - {test: part-word over final fake, conditions: *lists, mean: 48.21, sd: 24.47, n: 42}
assumptions:
  - That the words came in a random order, with none twice running, is unverified.
  - The three lists had 20, 13 and 9 people. Half of our seeds take the first, and a quarter each of the others.
