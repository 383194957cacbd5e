kind: sequences
title: "Frank et al. (2010), Experiment 1: longer sentences"
question: Are words harder to find when more of them run together in a sentence?
patterns: [s1 s2, s3 s4, s5 s6 s7, s8 s9 s10, s11 s12 s13 s14, s15 s16 s17 s18]
pause: "#"
training: {strings_per_epoch: 600, order: no_repeats}
factor: words in a sentence
conditions:
  "1": {training: {strings_per_sentence: 1}}
  "2": {training: {strings_per_sentence: 2}}
  "3": {training: {strings_per_sentence: 3}}
  "4": {training: {strings_per_sentence: 4}}
  "6": {training: {strings_per_sentence: 6}}
  "8": {training: {strings_per_sentence: 8}}
  "12": {training: {strings_per_sentence: 12}}
  "24": {training: {strings_per_sentence: 24}}
tests:
  words: {foils: shifted}
battery:
  leaderboard_only: true
  paper: Frank et al. (2010)
  citation: "Frank, Goldwater, Griffiths & Tenenbaum (2010), Cognition, 117, Experiment 1"
  result: People's accuracy falls as sentences grow longer.
  version: 1
  read_in: the authors' data (github.com/langcog/word_seg, updated_data), with the means recomputed
  evidence: first-hand
  developed_on_by: [frank_tp, segmenter, tracx]
  accuracy:
    - {condition: "1", mean: 87.2, sd: 17.8, n: 13}
    - {condition: "2", mean: 79.8, sd: 16.9, n: 14}
    - {condition: "3", mean: 80.8, sd: 15.0, n: 12}
    - {condition: "4", mean: 78.9, sd: 7.2, n: 12}
    - {condition: "6", mean: 75.0, sd: 18.9, n: 12}
    - {condition: "8", mean: 76.9, sd: 11.1, n: 12}
    - {condition: "12", mean: 68.6, sd: 13.4, n: 12}
    - {condition: "24", mean: 60.4, sd: 15.1, n: 14}
assumptions:
  - Each person had a fresh lexicon, and their items were not logged. We number the syllables, and
    pair each word with each part-word of its length.
