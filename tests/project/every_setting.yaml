# For test_every_setting.py. A study under `studies` changes the one that it is `like`.
# Under `changes`, each key of the schema has a study where it applies, and a new value for it.
# With no value, the study already has the key, and the test takes it away.
files:
  s.txt: "a b\nc d\nc b\n"
  log.csv: "id,trial,word,part\np,1,a,x\np,2,b,x\np,3,a,y\n"
  log2.csv: "id,trial,word\np,1,b\np,2,b\np,3,a\n"
  odd_log.csv: "who,n,shown,text,g\np,1,a,a b,A\np,2,b,b a,A\np,3,a,a b,A\n"
  own.csv: "id,string,ok,response\np,a b,yes,yes\np,b b,no,yes\n"
  times.csv: "id,n,ms,hit\np,1,400,1\np,2,500,0\n"
  my_log.py: "def prepare(rows):\n    return rows[:2]\n"
  other.txt: "d a\nb a\n"
  list.csv: "string,speaker\na b,f\nc d,f\nc b,m\n"
  wrong.csv: "string,speaker\nb a,f\nd c,f\nb c,m\n"
  odd.csv: "text,times,legal,block\na b,2,yes,x\nc d,1,no,x\nc b,5,yes,y\n"
  lexicon.csv: "word,code\na,100\nb,010\nc,001\nd,110\ne,011\nstop,111\nend,101\n"
  odd_lexicon.csv: "form,bits\na,100\nb,010\nc,001\nd,110\nstop,111\n"
  odd_pairs.csv: "good,bad\na b,b a\n"
  sides.csv: "one,two,which\na b,b a,1\nd c,c d,2\n"
  published.csv: "source,learners,test,condition,mean\nUs,people,t,all,70\n"
  odd_published.csv: "who,kind,part,group,m,spread,size\nUs,people,t,all,70,5,9\n"
  claims.yaml: "- {claim: c, place: p, published: x, kind: mean, test: t, condition: all, mean: 9, sd: 1, n: 9}"
  verb_claims.yaml: "- {claim: c, place: p, published: x, kind: verdicts, model: hbm, grammatical: [[V1, S1]]}"
  texts.md: "# consent\nPlease agree.\n"
  latin.txt: "é a\n"
  counts.csv: "verb,S1,S2,S3,S2 ungrammatical\nV1,4,0,1,2\nV2,2,2,0,0\nV3,0,4,0,0\nV4,3,0,0,1\n"
  counts2.csv: "verb,S1,S2,S3,S2 ungrammatical\nV1,1,0,1,2\nV2,2,2,0,0\nV3,0,4,0,0\nV4,3,0,0,1\n"
  accents.csv: "verb,S1,S2\né,4,0\nV2,2,2\n"
  odd_counts.csv: "v,s,good,bad\nV1,S1,4,0\nV1,S2,0,1\nV2,S2,2,0\n"
  words.csv: "word,meaning\nba,lion\nko,elephant\nmi,giraffe\ndax,verb\nwug,verb\nfep,verb\nzup,verb\n"
  reconstructed.csv: "verb,structure,condition,yes,people\nV1,S1,g,3,9\n"
  rated.csv: "verb,mean\nV1,1\nV2,2\nV3,4\nV4,3\n"
  rated2.csv: "verb,mean\nV1,5\nV2,2\nV3,4\nV4,3\n"
  odd_means.csv: "verb,m,spread,people\nV1,1,1,9\nV2,2,1,9\nV3,4,1,9\nV4,3,1,9\n"
  odd_ratings.csv: "verb,r\nV1,1\nV2,2\nV3,4\nV4,3\n"
  yes.csv: "participant,string,response\np,a b,yes\np,b a,no\nq,a b,no\nq,b a,no\n"
  yes2.csv: "participant,string,response\np,a b,no\np,b a,no\nq,a b,yes\nq,b a,no\n"
  odd_yes.csv: "who,text,said,part\np,a b,f,x\np,b a,j,x\nq,a b,j,x\nq,b a,k,x\nq,a b,f,y\n"
  groups.csv: "participant,g,string,response\np,A,a b,yes\np,B,a b,no\nq,A,a b,no\nq,B,a b,no\n"
  twice.csv: "participant,when,string,response\np,early,a b,yes\np,t,a b,no\nq,early,a b,no\nq,t,a b,no\n"
  choice.csv: "participant,good,bad,response\np,a b,b a,f\np,c d,d c,j\nq,a b,b a,j\nq,c d,d c,j\n"
  by_side.csv: "participant,one,two,response\np,a b,b a,f\np,d c,c d,j\nq,a b,b a,j\nq,d c,c d,j\n"
  sided.csv: "participant,target,foil,where,response\np,a b,b a,left,left\np,c d,d c,right,left\nq,a b,b a,right,right\nq,c d,d c,left,left\n"
  marked.csv: "participant,target,foil,response\np,a b,b a,hit\np,c d,d c,miss\nq,a b,b a,miss\nq,c d,d c,miss\n"
  first_three.py: "def rows(table):\n    return table.head(3)\n"
  rating.csv: "participant,string,rating\np,a b,5\np,b a,2\nq,a b,4\nq,b a,1\n"
  ours.csv: |
    participant,format_version,data_source,task,complete,correct,string,verb,structure,response,speech_played
    p,1,scripted,grammar,true,,a b,V1,S1,yes,
    q,1,scripted,grammar,true,,a b,V1,S1,no,
    q,1,scripted,attention,true,false,,,,,
    r,1,scripted,exposure,true,,,,,,false
    r,1,scripted,grammar,true,,a b,V1,S1,no,
  verbs.csv: "participant,verb,structure,response\np,V1,S1,yes\np,V1,S2,no\nq,V1,S1,no\nq,V1,S2,no\n"
  verbs2.csv: "participant,verb,structure,response\np,V1,S1,no\np,V1,S2,no\nq,V1,S1,yes\nq,V1,S2,no\n"
  odd_verbs.csv: "who,g,v,s,said,part\np,A,V1,S1,f,x\np,A,V1,S2,j,x\nq,B,V1,S1,j,x\nq,B,V1,S2,k,x\nq,B,V1,S1,f,y\n"
  folder/more/study.yaml: "{kind: sequences, patterns: a b}"

studies:
  bare: {kind: sequences, pause: stop, seeds: 2, training: {epochs: 2}}
  patterns:
    like: bare
    patterns: [a X, c d]
    slots: {X: b d}
    tests: {t: {pairs: [[a b, b a], [c d, d c]]}}
  no_srn: {like: patterns, learners: {ngram: {}}}
  recovery:
    like: patterns
    learners: {ngram: {}, parser: {}}
    tests: {u: {pairs: [[a b, d c]]}, v: {pairs: [[a b, b a]]}}
    recovery: {participants: 5, repeats: 2, runs: 2}
  fitted: {like: recovery, candidates: 16, fit: {ngram: {smoothing: {between: [0, 1]}}}}
  own_values: {like: patterns, learners: {srn: {hidden: 3, rate: 0.7, training: {epochs: 9}}}}
  second_condition: {like: patterns, conditions: {all: {}, B: {patterns: [a b, c X]}}}
  second_phase: {like: patterns, phases: [{}, {patterns: [a b, c X]}]}
  replaced:
    like: bare
    conditions: {all: {patterns: [a b, c d], network: {hidden: 3}}}
    phases: [{training: {epochs: 9, order: cyclic}}]
    tests: {t: {}}
  file: {like: bare, strings: s.txt, tests: {t: {}}}
  table: {like: file, strings: list.csv, columns: {ignored: speaker}}
  grammar:
    like: bare
    grammar: &grammar ["S -> 'a' S | 'c' 'd' | 'a' 'b'"]
    max_words: 4
    tests: {t: {}}
  process:
    like: bare
    process: {transitions: [[s, a, t, 1], [t, b, s, 0.5], [t, c, s, 0.5]], words: 9}
    tests: {t: {}}
  lexicon: {like: patterns, lexicon: lexicon.csv}
  latin: {like: file, strings: latin.txt}
  joined: {like: bare, patterns: [ab, cd]}
  tested: {like: bare, patterns: [a X, c d], slots: {X: b d}, tests: {t: {}}}
  item_choice: {like: tested, tests: {t: {item_choice: {position: 2, words: 1}}}}
  wrong_patterns: {like: tested, tests: {t: {ungrammatical: {patterns: [X a, d c]}}}}
  wrong_table: {like: table, tests: {t: {ungrammatical: {strings: wrong.csv}}}}
  wrong_file: {like: file, tests: {t: {ungrammatical: {strings: other.txt}}}}
  wrong_grammar: {like: grammar, tests: {t: {ungrammatical: {grammar: ["S -> 'b' S | 'b' 'a'"]}}}}
  odd_tables:
    like: bare
    strings: odd.csv
    lexicon: odd_lexicon.csv
    published: odd_published.csv
    tests: {t: {pairs: odd_pairs.csv}}
    columns: {string: text, frequency: times, grammatical: none, ignored: block, word: form,
      code: bits, target: good, foil: bad, source: who, learners: kind, test: part,
      condition: group, mean: m, sd: spread, n: size}
  sides: {like: patterns, tests: {t: {pairs: sides.csv}}, columns: {first: one, second: two, correct: which}}
  multiverse: {like: patterns, multiverse: {training.rate: [0.1, 0.2]}}
  replicas: {like: patterns, replicas: {count: 2}}
  battery:
    like: patterns
    conditions: {all: {}, B: {}}
    tests: {u: {pairs: [[a b, b a]]}}
    battery: &source {paper: p, citation: c, version: 1, read_in: r, evidence: unverified}
  accuracy: {like: battery, battery: {accuracy: [{condition: all, test: t, mean: 60}]}}
  pooled_accuracy: {like: battery, battery: {accuracy: [{conditions: [all], test: t, mean: 60}]}}
  endorsements: {like: battery, battery: {endorsements: [{condition: all, test: t, mean: 60}]}}
  pooled_endorsements: {like: battery, battery: {endorsements: [{conditions: [all], test: t, mean: 60}]}}
  guesses: {like: battery, battery: {guesses: [{condition: all, word: a, trials: [1, 2], mean: 60}]}}
  pooled_guesses: {like: battery, battery: {guesses: [{conditions: [all], word: a, trials: [1, 2], mean: 60}]}}
  slowing: {like: battery, battery: {slowing: [{condition: all, regular: [a b], trials: [1, 2], mean: 60}]}}
  pooled_slowing: {like: battery, battery: {slowing: [{conditions: [all], regular: [a b], trials: [1, 2], mean: 60}]}}
  preferences:
    like: battery
    battery: {preferences: [{name: a, test: t, found: true, n: 2}, {name: b, test: t, found: true, n: 2}]}
  spoken:
    like: patterns
    tests: {u: {pairs: [[a b, d c]]}}
    conditions: {all: {}, B: {}}
    experiment: {epochs: 1}
  written: {like: spoken, experiment: {exposure: written, question: rating}}
  recorded: {like: spoken, experiment: {recordings: sounds}}
  keyed: {like: spoken, experiment: {question: guess, exposure: written}}
  own_sounds: {like: spoken, experiment: {stimuli: sounds/table.csv}}
  stream: {like: patterns, pause: null, experiment: {epochs: 1, exposure: written}}
  power: {like: spoken, power: &small {group_sizes: [4, 9], effects: [0.1, 0.2], simulations: 20}}
  heard: {kind: sequences, seeds: 1, learners: [ngram], heard: {path: log.csv}}
  odd_heard: {like: heard, heard: {path: odd_log.csv, columns: {participant: who, trial: n, word: shown, condition: g}}}
  heard_strings: {like: odd_heard, heard: {columns: {word: null, string: text}}}
  own_items: {like: heard, judgments: {path: own.csv, columns: {grammatical: ok}}}
  timed: {like: heard, judgments: {path: times.csv, question: reaction_time, columns: {trial: n, rt: ms, correct: hit}}}
  yes_no: {like: patterns, judgments: {path: yes.csv}}
  odd_yes_no:
    like: patterns
    judgments:
      path: odd_yes.csv
      columns: {participant: who, string: text, response: said}
      responses: &keys {grammatical: f, ungrammatical: j, missing: [k]}
      keep: {part: x}
  within:
    like: patterns
    conditions: {A: {}, B: {}}
    judgments: {path: groups.csv, columns: {condition: g}, within: true}
  twice:
    like: patterns
    phases: [{tests: {early: {pairs: [[a b, b a]]}}}, {}]
    judgments: {path: twice.csv, columns: {test: when}}
  choice:
    like: patterns
    judgments: {path: choice.csv, columns: {target: good, foil: bad}, responses: {target: f, foil: j}}
  by_side:
    like: patterns
    judgments: {path: by_side.csv, columns: {first: one, second: two}, responses: {first: f, second: j}}
  sided:
    like: patterns
    judgments: {path: sided.csv, columns: {target_side: where}}
  marked:
    like: patterns
    judgments: {path: marked.csv, responses: {correct: hit, incorrect: miss}}
  rating: {like: patterns, judgments: {path: rating.csv, scale: [1, 5]}}
  ours: {like: patterns, judgments: {path: ours.csv}}

  verbs: {kind: verbs, counts: counts.csv, mcmc: {chains: 1, iterations: 20}, experiment: {slots: 2}}
  accents: {like: verbs, counts: accents.csv}
  verb_conditions: {like: verbs, counts: null, conditions: {A: {counts: counts2.csv, hbm: {alpha_rate: 3}}}}
  odd_counts: {like: verbs, counts: odd_counts.csv, columns: {verb: v, structure: s, grammatical: good, ungrammatical: bad}}
  rated: {like: verbs, ratings: {path: rated.csv, structure: S1, scale: [1, 5]}}
  odd_means: {like: rated, ratings: {path: odd_means.csv}, columns: {mean: m, sd: spread, n: people}}
  odd_ratings: {like: rated, ratings: {path: odd_ratings.csv}, columns: {rating: r}}
  verb_battery: {like: rated, battery: *source}
  verb_multiverse: {like: verbs, multiverse: {hbm.alpha_rate: [1, 2]}}
  verb_power: {like: verbs, power: *small}
  verb_recorded: {like: verbs, experiment: {recordings: sounds}}
  judged: {like: verbs, judgments: {path: verbs.csv}}
  odd_judged:
    like: verbs
    judgments:
      path: odd_verbs.csv
      columns: {participant: who, condition: g, verb: v, structure: s, response: said}
      responses: *keys
      keep: {part: x}
  verb_ours: {like: verbs, judgments: {path: ours.csv}}

changes:
  top:
    studies: [patterns, {more: {kind: sequences, patterns: a b}}]
    study_folders: [patterns, folder]
    defaults: [patterns, {sequences: {network: {hidden: 4}}}]
    checkpoint_seconds: [patterns, 5]
  sequences:
    kind: [patterns]
    enabled: [patterns, false]
    encoding: [latin, latin-1]
    title: [patterns, A title]
    question: [patterns, A question]
    assumptions: [patterns, [An assumption]]
    full_length: [patterns, 99]
    claims: [patterns, claims.yaml]
    multiverse: [patterns, {training.rate: [0.1, 0.3]}]
    extensions: [multiverse, [training.rate]]
    columns.string: [odd_tables]
    columns.frequency: [odd_tables]
    columns.grammatical: [odd_tables]
    columns.ignored: [odd_tables]
    columns.target: [odd_tables]
    columns.foil: [odd_tables]
    columns.word: [odd_tables]
    columns.code: [odd_tables]
    columns.source: [odd_tables]
    columns.learners: [odd_tables]
    columns.test: [odd_tables]
    columns.condition: [odd_tables]
    columns.mean: [odd_tables]
    columns.sd: [odd_tables]
    columns.n: [odd_tables]
    columns.first: [sides]
    columns.second: [sides]
    columns.correct: [sides]
    patterns: [patterns, [a X, c d, b d]]
    slots: [patterns, {X: b d e}]
    frequencies: [patterns, [3, 1]]
    strings: [file, other.txt]
    keep: [table, {speaker: f}]
    grammar: [grammar, ["S -> 'a' 'b' | 'd' 'c'"]]
    max_words: [grammar, 3]
    sample: [grammar, 7]
    lexicon: [patterns, lexicon.csv]
    novel_words: [patterns, z]
    coding: [lexicon, localist]
    pause: [patterns, end]
    letters: [joined, true]
    process.transitions: [process, [[s, a, s, 0.1], [s, b, s, 0.9]]]
    process.words: [process, 11]
    process.start: [process, t]
    phases: [patterns, [{}, {}, {}]]
    learners: [patterns, {parser: {}}]
    trace: [patterns, true]
    network.hidden: [patterns, 5]
    network.recurrent: [patterns, false]
    network.weight_limit: [patterns, 0.5]
    training.epochs: [patterns, 3]
    training.order: [patterns, blocked]
    training.reset_context: [patterns, true]
    training.rate: [patterns, 0.5]
    training.momentum: [patterns, 0.5]
    training.error: [patterns, cross_entropy]
    training.strings_per_epoch: [patterns, 60]
    training.strings_per_sentence: [patterns, 2]
    training.snapshot_sweeps: [patterns, [9]]
    testing.order: [tested, training]
    testing.reset_context: [patterns, true]
    tests.t.patterns: [tested, [c X]]
    tests.t.slots: [tested, {X: c}]
    tests.t.frequencies: [tested, [3, 1]]
    tests.t.strings: [tested, other.txt]
    tests.t.keep: [table, {speaker: f}]
    tests.t.grammar: [tested, ["S -> 'd' 'b'"]]
    tests.t.max_words: [grammar, 2]
    tests.t.sample: [grammar, 2]
    tests.t.ungrammatical.patterns: [tested, [d b]]
    tests.t.ungrammatical.slots: [wrong_patterns, {X: c}]
    tests.t.ungrammatical.frequencies: [wrong_patterns, [3, 1]]
    tests.t.ungrammatical.strings: [tested, other.txt]
    tests.t.ungrammatical.keep: [wrong_table, {speaker: f}]
    tests.t.ungrammatical.grammar: [tested, ["S -> 'd' 'b'"]]
    tests.t.ungrammatical.max_words: [wrong_grammar, 2]
    tests.t.ungrammatical.sample: [wrong_grammar, 9]
    tests.t.pairs: [tested, [[a d, d a]]]
    tests.t.held_out: [grammar, 1]
    tests.t.foils: [tested, swapped]
    tests.t.position: [tested, 2]
    tests.t.score: [tested, two_choice]
    tests.t.presentations: [tested, 50]
    tests.t.item_choice.position: [item_choice, 1]
    tests.t.item_choice.words: [item_choice, 2]
    seeds: [patterns, 3]
    factor: [second_condition, language]
    conditions: [patterns, {C: {}}]
    controls: [patterns, false]
    published: [patterns, published.csv]
    fit: [recovery, {ngram: {order: [1, 3]}}]
    candidates: [fitted, 32]
    recovery.participants: [recovery, 6]
    recovery.repeats: [recovery, 3]
    recovery.question: [recovery, rating]
    recovery.tests: [recovery, u]
    recovery.trials: [recovery, 5]
    recovery.accuracy: [recovery, 0.9]
    recovery.between_people: [recovery, 1]
    recovery.between_items: [recovery, 2]
    recovery.runs: [recovery, 3]
    recovery.pairs: [recovery, 3]
    recovery.seed: [recovery, 2]
    replicas.count: [replicas, 3]
    replicas.draw: [replicas, {X: b d e f}]
    replicas.multiverse: [replicas, {training.rate: [0.1, 0.3]}]
    heard.path: [heard, log2.csv]
    heard.columns.participant: [odd_heard]
    heard.columns.trial: [odd_heard]
    heard.columns.word: [odd_heard]
    heard.columns.string: [heard_strings]
    heard.columns.condition: [odd_heard]
    heard.prepare: [heard, "my_log:prepare"]
    heard.keep: [heard, {part: x}]
    judgments.columns.grammatical: [own_items]
    judgments.columns.trial: [timed]
    judgments.columns.rt: [timed]
    judgments.rt_limits: [timed, [1, 450]]
    judgments.columns.correct: [timed]
    judgments.path: [yes_no, yes2.csv]
    judgments.columns.participant: [odd_yes_no]
    judgments.columns.condition: [within]
    judgments.columns.string: [odd_yes_no]
    judgments.columns.response: [odd_yes_no]
    judgments.columns.target: [choice]
    judgments.columns.foil: [choice]
    judgments.columns.first: [by_side]
    judgments.columns.second: [by_side]
    judgments.columns.target_side: [sided]
    judgments.columns.test: [twice]
    judgments.prepare: [yes_no, "first_three:rows"]
    judgments.question: [yes_no, choice]
    judgments.scale: [rating, [5, 1]]
    judgments.within: [within]
    judgments.keep: [odd_yes_no]
    judgments.responses.grammatical: [odd_yes_no]
    judgments.responses.ungrammatical: [odd_yes_no]
    judgments.responses.missing: [odd_yes_no]
    judgments.responses.target: [choice]
    judgments.responses.foil: [choice]
    judgments.responses.first: [by_side]
    judgments.responses.second: [by_side]
    judgments.responses.correct: [marked]
    judgments.responses.incorrect: [marked]
    judgments.failed_checks: [ours, 1]
    judgments.unheard: [ours, 1]
    judgments.exclude: [yes_no, {q: asleep}]
    judgments.source: [yes_no, published]
    experiment.texts: [spoken, texts.md]
    experiment.voice: [spoken, de]
    experiment.gap_ms: [spoken, 100]
    experiment.completion_url: [spoken, "https://example.org"]
    experiment.epochs: [spoken, 3]
    experiment.exposure: [spoken, written]
    experiment.question: [spoken, yes_no]
    experiment.points: [written, 5]
    experiment.tests: [spoken, t]
    experiment.trials: [spoken, 5]
    experiment.attention_checks: [spoken, 0]
    experiment.slots: [spoken, 1]
    experiment.word_ms: [spoken, 300]
    experiment.pause_ms: [spoken, 300]
    experiment.block_seconds: [spoken, 1]
    experiment.pronunciations: [spoken, {a: ah}]
    experiment.recordings: [spoken, sounds]
    experiment.stimuli: [spoken, sounds/table.csv]
    experiment.word_gap_ms: [spoken, 50]
    experiment.practice: [keyed, 1]
    experiment.block_trials: [keyed, 2]
    experiment.feedback: [keyed, false]
    experiment.feedback_ms: [keyed, 900]
    power.group_sizes: [power, [5]]
    power.baseline: [power, 0.5]
    power.effects: [power, [0.1]]
    power.trials: [power, 9]
    power.consistency: [power, 0.9]
    power.level: [power, 0.5]
    power.simulations: [power, 11]
    power.seed: [power, 2]
    battery.paper: [accuracy, other]
    battery.citation: [accuracy, other]
    battery.version: [accuracy, 2]
    battery.read_in: [accuracy, other]
    battery.evidence: [accuracy, first-hand]
    battery.developed_on_by: [accuracy, [srn]]
    battery.accuracy.0.condition: [accuracy, B]
    battery.accuracy.0.test: [accuracy, u]
    battery.accuracy.0.mean: [accuracy, 70]
    battery.accuracy.0.sd: [accuracy, 5]
    battery.accuracy.0.n: [accuracy, 9]
    battery.result: [accuracy, words]
    battery.axis: [accuracy, words]
    battery.leaderboard_only: [accuracy, true]
    battery.accuracy.0.name: [accuracy, x]
    battery.accuracy.0.series: [accuracy, x]
    battery.accuracy.0.se: [accuracy, 5]
    battery.accuracy.0.conditions: [pooled_accuracy, [B]]
    battery.endorsements.0.name: [endorsements, x]
    battery.endorsements.0.series: [endorsements, x]
    battery.endorsements.0.se: [endorsements, 5]
    battery.endorsements.0.condition: [endorsements, B]
    battery.endorsements.0.mean: [endorsements, 70]
    battery.endorsements.0.sd: [endorsements, 5]
    battery.endorsements.0.n: [endorsements, 9]
    battery.endorsements.0.test: [endorsements, u]
    battery.endorsements.0.foils: [endorsements, true]
    battery.endorsements.0.conditions: [pooled_endorsements, [B]]
    battery.guesses.0.name: [guesses, x]
    battery.guesses.0.series: [guesses, x]
    battery.guesses.0.se: [guesses, 5]
    battery.guesses.0.condition: [guesses, B]
    battery.guesses.0.mean: [guesses, 70]
    battery.guesses.0.sd: [guesses, 5]
    battery.guesses.0.n: [guesses, 9]
    battery.guesses.0.word: [guesses, b]
    battery.guesses.0.after: [guesses, a]
    battery.guesses.0.trials: [guesses, [2, 2]]
    battery.guesses.0.conditions: [pooled_guesses, [B]]
    battery.slowing.0.name: [slowing, x]
    battery.slowing.0.series: [slowing, x]
    battery.slowing.0.se: [slowing, 5]
    battery.slowing.0.condition: [slowing, B]
    battery.slowing.0.mean: [slowing, 70]
    battery.slowing.0.sd: [slowing, 5]
    battery.slowing.0.n: [slowing, 9]
    battery.slowing.0.regular: [slowing, [b a]]
    battery.slowing.0.trials: [slowing, [2, 2]]
    battery.slowing.0.conditions: [pooled_slowing, [B]]
    battery.preferences.0.name: [preferences, c]
    battery.preferences.0.conditions: [preferences, B]
    battery.preferences.0.test: [preferences, u]
    battery.preferences.0.found: [preferences, false]
    battery.preferences.0.n: [preferences, 3]
    battery.preferences.0.published: [preferences, words]
  verbs:
    kind: [verbs]
    enabled: [verbs, false]
    encoding: [accents, latin-1]
    title: [verbs, A title]
    question: [verbs, A question]
    assumptions: [verbs, [An assumption]]
    full_length: [verbs, 99]
    claims: [verbs, verb_claims.yaml]
    multiverse: [verbs, {hbm.alpha_rate: [1, 5]}]
    extensions: [verb_multiverse, [hbm.alpha_rate]]
    columns.verb: [odd_counts]
    columns.structure: [odd_counts]
    columns.grammatical: [odd_counts]
    columns.ungrammatical: [odd_counts]
    columns.structures: [verbs, [S1, S2]]
    columns.mean: [odd_means]
    columns.sd: [odd_means]
    columns.n: [odd_means]
    columns.rating: [odd_ratings]
    counts: [verbs, counts2.csv]
    mcmc.chains: [verbs, 2]
    mcmc.iterations: [verbs, 30]
    mcmc.seed: [verbs, 2]
    hbm.alpha_rate: [verbs, 2]
    hbm.beta_concentration: [verbs, 2]
    hbm.epsilon: [verbs, 0.3]
    logistic.penalty: [verbs, 1]
    learners: [verbs, {share: {model: "my_verb_model:Share"}}]
    novel_verbs: [verbs, {dax: {S1: 4}}]
    conditions: [verbs, {C: {}}]
    reconstructed: [verbs, reconstructed.csv]
    judgments.path: [judged, verbs2.csv]
    judgments.columns.participant: [odd_judged]
    judgments.columns.condition: [odd_judged]
    judgments.columns.verb: [odd_judged]
    judgments.columns.structure: [odd_judged]
    judgments.columns.response: [odd_judged]
    judgments.keep: [odd_judged]
    judgments.responses.grammatical: [odd_judged]
    judgments.responses.ungrammatical: [odd_judged]
    judgments.responses.missing: [odd_judged]
    judgments.failed_checks: [verb_ours, 1]
    judgments.unheard: [verb_ours, 1]
    judgments.exclude: [judged, {q: asleep}]
    judgments.source: [judged, published]
    experiment.texts: [verbs, texts.md]
    experiment.voice: [verbs, de]
    experiment.gap_ms: [verbs, 100]
    experiment.completion_url: [verbs, "https://example.org"]
    experiment.seed: [verbs, 2]
    experiment.slots: [verbs, 4]
    experiment.vocabulary: [verbs, words.csv]
    experiment.recordings: [verbs, sounds]
    experiment.scene_ms: [verbs, 2000]
    experiment.feedback_ms: [verbs, 900]
    power.group_sizes: [verb_power, [5]]
    power.baseline: [verb_power, 0.5]
    power.effects: [verb_power, [0.1]]
    power.trials: [verb_power, 9]
    power.consistency: [verb_power, 0.9]
    power.level: [verb_power, 0.5]
    power.simulations: [verb_power, 11]
    power.seed: [verb_power, 2]
    ratings.path: [rated, rated2.csv]
    ratings.structure: [rated, S2]
    ratings.scale: [rated, [5, 1]]
    ratings.source: [rated, published]
    battery.paper: [verb_battery, other]
    battery.citation: [verb_battery, other]
    battery.version: [verb_battery, 2]
    battery.read_in: [verb_battery, other]
    battery.evidence: [verb_battery, first-hand]

# The value above is already true of some of the studies below, so it cannot change them.
already_so:
  kind: they are of that kind
  encoding: their files are ASCII
  coding: they have no codes
  letters: each of their words is one letter
  controls: they have none
  columns.grammatical: the value is none
  judgments.question: the answers are choices
  judgments.responses.missing: nobody gave that answer
  judgments.responses.correct: nobody gave that answer
  judgments.responses.incorrect: nobody gave that answer
  experiment.tests: it is their only test set

# Each key of a block is also tried in these studies, where it may well not apply.
elsewhere:
  sequences:
    "": [no_srn, own_values, second_condition, second_phase, replaced, file, grammar, lexicon]
    columns: [file, yes_no]
    judgments: [yes_no, choice, rating]
    experiment: [spoken, written, recorded, stream, keyed, own_sounds]
    power: [patterns]
    heard: []
    battery: []
    replicas: []
  verbs:
    "": [verb_conditions]
    columns: [verbs, judged]
    judgments: [judged]
    experiment: [verb_recorded]
    power: []
    battery: [verbs]
    ratings: []
