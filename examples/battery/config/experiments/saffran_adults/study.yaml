kind: sequences
title: "Saffran, Newport & Aslin (1996): adults"
question: Do learners find six words that share syllables, in an unbroken stream?
seeds: 24
patterns: [ba bu pu, bu pa da, du ta ba, pa tu bi, pi da bu, tu ti bu]
training: {strings_per_epoch: 1512, order: no_repeats}
tests:
  non_words: # no two of their syllables were ever heard in that order
    ungrammatical: {patterns: [bu ti ba, da ta bi, ba ti pu, tu du bu, pi pa ta, pu da ti]}
  part_words: # a word with its first or last syllable changed
    ungrammatical: {patterns: [pi da ta, bu pa bi, tu ti pu, bi ta ba, ta bu pu, ti tu bi]}
battery:
  leaderboard_only: true
  paper: Saffran, Newport & Aslin (1996)
  citation: "Saffran, Newport & Aslin (1996), Journal of Memory and Language, 35, 606-621"
  result: People choose words over non-words more often than over part-words.
  version: 2
  read_in: github.com/langcog/seg_compare
  evidence: second-hand
  developed_on_by: [ngram, parser]
  accuracy:
    - {test: non_words, mean: 75.5}
    - {test: part_words, mean: 61.6}
assumptions:
  - The part-words are the paper's, which the source has from Newport. The non-words are ours, made by the
    rule beside them.
  - Every foil has a transition that was never heard, so a product of probabilities is level by construction.
  - We assume that no word came twice running.
  - That PARSER's authors developed it on this experiment is unverified.
