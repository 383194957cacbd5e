kind: sequences
title: "Onnis et al. (2004): new middle words"
question: Does any learner give people's U, with good scores at set sizes 1 and 24 but not at 2?
seeds: 24
patterns: [a X d, b X e, c X f]
pause: "#"
novel_words: n1 n2
training: {strings_per_epoch: 432}
factor: set size
conditions:
  "1": {slots: {X: x1}}
  "2": {slots: {X: x1 x2}}
  "24": {slots: {X: x1..x24}}
tests:
  new_middles:
    slots: {X: n1 n2}
    ungrammatical: {patterns: [a X e, b X f, c X d]}
battery:
  leaderboard_only: true
  paper: Onnis et al. (2004)
  citation: "Onnis, Monaghan, Christiansen & Chater (2004), Proceedings of the 26th Annual
    Conference of the Cognitive Science Society"
  result: People's accuracy makes a U, and is lowest with two middle words.
  version: 1
  read_in: Inoue's paper, which quotes them roughly and without error bars
  evidence: second-hand
  developed_on_by: [srn, nonadjacent]
  accuracy:
    - {condition: "1", mean: 90}
    - {condition: "2", mean: 65}
    - {condition: "24", mean: 75}
assumptions:
  - We assume training as in Gómez (2002), whose 432 strings are themselves unverified.
  - People said yes or no to single strings. Only their accuracy is quoted, so we judge the order of a
    learner's leads of targets over foils.
  - We test two new middle words.
