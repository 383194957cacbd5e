studies:
  phases:
    kind: sequences
    seeds: 2
    pause: "#"
    slots: {X: x y}
    phases:
      - patterns: [a X b, c X d]
        tests: {early: {pairs: [[a x b, a b x], [c y d, y c d]]}}
      - patterns: [a X b, c X d, a b]
    training: {epochs: 3, order: reshuffled}
    network: {hidden: 3}
    learners: {srn: {}, ngram: {}, mine: {model: "mine:Surprise"}}
    controls: untrained
    tests:
      last: {patterns: [a X b], position: -1, ungrammatical: {patterns: [a X c]}}
      whole: {patterns: [c X d]}
    replicas: {count: 2}
  stream:
    kind: sequences
    seeds: 1
    patterns: [tu pi ro, go la bu, bi da ku]
    training: {epochs: 2, strings_per_epoch: 12, order: no_repeats}
    learners: {parser: {}, rescorla_wagner: {}, tracx: {}, mine: {model: "mine:Surprise"}}
    tests:
      part_words: {pairs: [[tu pi ro, ro go la], [go la bu, bu bi da]]}
