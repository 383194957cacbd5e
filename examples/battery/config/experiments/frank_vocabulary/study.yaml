kind: sequences
title: "Frank et al. (2010), Experiment 3: larger vocabularies"
question: Are words harder to find when the language has more of them?
pause: "#"
training: {strings_per_epoch: 600, strings_per_sentence: 4, order: no_repeats}
factor: words in the language
conditions:
  "3":
    patterns: [s1 s2, s3 s4 s5, s6 s7 s8 s9]
  "4":
    patterns: [s1 s2, s3 s4 s5, s6 s7 s8 s9, s10 s11]
  "5":
    patterns: [s1 s2, s3 s4 s5, s6 s7 s8 s9, s10 s11, s12 s13 s14]
  "6":
    patterns: [s1 s2, s3 s4 s5, s6 s7 s8 s9, s10 s11, s12 s13 s14, s15 s16 s17 s18]
  "9":
    patterns: [s1 s2, s3 s4 s5, s6 s7 s8 s9, s10 s11, s12 s13 s14, s15 s16 s17 s18,
      s19 s20, s21 s22 s23, s24 s25 s26 s27]
    training: {strings_per_epoch: 603}
tests:
  words: {foils: shifted}
battery:
  leaderboard_only: true
  paper: Frank et al. (2010)
  citation: "Frank, Goldwater, Griffiths & Tenenbaum (2010), Cognition, 117, Experiment 3"
  result: People's accuracy falls as the language has more words.
  version: 1
  read_in: the authors' data (github.com/langcog/word_seg, updated_data), with the means recomputed
  evidence: first-hand
  developed_on_by: [frank_tp, segmenter, tracx]
  accuracy:
    - {condition: "3", mean: 86.9, sd: 12.2, n: 14}
    - {condition: "4", mean: 82.1, sd: 19.8, n: 16}
    - {condition: "5", mean: 75.4, sd: 18.4, n: 13}
    - {condition: "6", mean: 73.1, sd: 14.0, n: 14}
    - {condition: "9", mean: 65.0, sd: 14.0, n: 12}
assumptions:
  - Each person had a fresh lexicon, and their items were not logged. We number the syllables, and
    pair each word with each part-word of its length.
  - Nine words cannot share 600 tokens equally, so they get 603.
