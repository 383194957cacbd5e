kind: sequences
title: "Gómez (2002): non-adjacent dependencies"
question: Is it easier to learn that the first word predicts the last when the middle one varies more?
patterns: [a X d, b X e, c X f]
pause: "#"
training: {strings_per_epoch: 432}
factor: set size
conditions:
  "2": {slots: {X: x1..x2}}
  "6": {slots: {X: x1..x6}}
  "12": {slots: {X: x1..x12}}
  "24": {slots: {X: x1..x24}}
tests:
  endings:
    slots: {X: x1 x2}
    ungrammatical: {patterns: [a X e, b X f, c X d]}
battery:
  leaderboard_only: true
  paper: Gómez (2002)
  citation: "Gómez (2002), Psychological Science, 13, 431-436"
  result: People tell trained strings from swapped endings far better with 24 middle words than with fewer.
  version: 2
  read_in: github.com/mcfrank/rules
  evidence: second-hand
  endorsements:
    - {series: trained, condition: "2", mean: 88, se: 11}
    - {series: trained, condition: "6", mean: 87, se: 12}
    - {series: trained, condition: "12", mean: 77, se: 14}
    - {series: trained, condition: "24", mean: 100, se: 11}
    - {series: foils, condition: "2", foils: true, mean: 68, se: 11}
    - {series: foils, condition: "6", foils: true, mean: 54, se: 12}
    - {series: foils, condition: "12", foils: true, mean: 47, se: 14}
    - {series: foils, condition: "24", foils: true, mean: 20, se: 11}
assumptions:
  - That people heard 432 strings is unverified.
  - The source gives a standard error for each group's accuracy. We assume the same one for each of its two
    rates of endorsement.
  - We test the two middle words that every condition has.
