# Every learner on published experiments with people. Each folder in experiments/ is one study.
study_folders: config/experiments
defaults:
  sequences:
    learners: # each with its authors' settings. The first of each model also gets 16 candidates.
      srn: {}
      ngram: {}
      frank_tp: {model: ngram, count_pauses: true} # as Frank et al. (2010) count
      nonadjacent: {model: ngram, gap: 1} # as Inoue counts
      parser: {}
      tracx: {}
      rescorla_wagner: {}
      segmenter: {temperature: 10, annealing_steps: 1, iterations: 200} # as Frank et al. ran it
      rules: {}
      ppm: {}
      minerva: {}
      chunk_strength: {}
      composite: {} # ours; its defaults were fitted to this battery
      rare_words: {model: "learnability.battery.baselines:RareWords"}
      torch: {optional: true} # left out, with a warning, without PyTorch
      # mine: {model: "my_learner:Decay"}
    training: {epochs: 1} # learners hear what people heard, once
    controls: untrained
