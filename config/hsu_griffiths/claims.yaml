# What the paper says about its own results. docs/claims.md gives the criterion for each kind.
- {claim: The HBM rejects V4 in S2, place: Section 3.3, published: ungrammatical,
   kind: verdicts, model: hbm, ungrammatical: [[V4, S2]],
   main: &models the two models' disagreement about an unheard sentence}
- {claim: The HBM judges every observed cell as the corpus does, place: Section 3.3,
   published: as in Table 1, kind: verdicts, model: hbm,
   grammatical: &good [[V1, S1], [V1, S2], [V2, S2], [V3, S1], [V4, S1]],
   ungrammatical: &bad [[V1, S3], [V2, S1], [V2, S3], [V3, S2], [V3, S3], [V4, S3]]}
- {claim: The HBM expects V1 in S1 and in S2 half of the time each, place: Section 3.3,
   published: 0.5, kind: centred, cells: [[V1, S1], [V1, S2]], value: 0.5}
- {claim: Theta for V1 is highly peaked at 0.5, place: Section 3.3, published: highly peaked,
   kind: peaked, cells: [[V1, S1], [V1, S2]], value: 0.5,
   comment: "The paper puts no number on the phrase, so the margin is ours. The posterior is
     centred there, but 18 sentences leave it wide. No verdict of the model depends on this."}
- {claim: The HBM expects each other verb always in its one structure, place: Section 3.3,
   published: 1, kind: centred, cells: [[V2, S2], [V3, S1], [V4, S1]], value: 1}
- {claim: Theta is peaked at 0 in the other cells, place: Section 3.3, published: highly peaked,
   kind: peaked, value: 0,
   cells: [[V1, S3], [V2, S1], [V2, S3], [V3, S2], [V3, S3], [V4, S2], [V4, S3]]}
- {claim: Logistic regression accepts V4 in S2, place: Section 3.3, published: grammatical,
   kind: verdicts, model: logistic, grammatical: [[V4, S2]], main: *models}
- {claim: Logistic regression judges every observed cell as the corpus does,
   place: Section 3.3 and Figure 2, published: as in Table 1,
   kind: verdicts, model: logistic, grammatical: *good, ungrammatical: *bad,
   comment: "Our copy has no figures, so this is inferred from the text."}
- {claim: Logistic regression learns a positive weight for V4, place: Section 3.3,
   published: positive, kind: positive_weight, feature: verb, name: V4}
- {claim: Logistic regression learns a positive weight for S2, place: Section 3.3,
   published: positive, kind: positive_weight, feature: structure, name: S2}
- {claim: The counts in Table 1 make up the corpus, place: Table 1 and section 4.2,
   published: 96, kind: total, terms: [9, 9, 9, 3, 18, 3, 18, 3, 3, 18, 0, 6], total: 96,
   comment: "Section 4.2 gives 6 for V1 in S3 where the table has 9, and 6 makes the total right."}
- {claim: Two verbs are grammatical only in S2, place: Section 3.2 and Table 1, published: 2,
   kind: total, terms: [0, 1, 0, 0], total: 2,
   comment: "The terms mark which of V1 to V4 are so in Table 1. The text has swapped S1 and S2."}
- {claim: The groups differ on V1 in S1, place: Section 4.4, published: χ²(1) = 4.16,
   kind: chi_square, cell: [V1, S1], chi2: 4.16}
- {claim: The groups differ marginally on V1 in S2, place: Section 4.4, published: χ²(1) = 3.47,
   kind: chi_square, cell: [V1, S2], chi2: 3.47}
- {claim: "Generative learners reject V4 in S2, and most discriminative learners accept it",
   place: Section 4.4, published: χ²(1) = 7.28, kind: unchecked,
   main: the same difference between two groups of people,
   missing: "Neither the judgments nor their proportions are in the text. A table worked back from
     7.28 returns 7.28, which proves nothing."}
- {claim: The p that goes with the chi-square for V4 in S2, place: Section 4.4,
   published: p = 0.007, kind: chi_square_p, chi2: 7.28, p: 0.007}
- {claim: Many generative learners accept V1 in only one structure, place: Section 4.4,
   published: many, kind: unchecked, missing: Each participant's judgments were not published.}
- {claim: Discriminative learners seldom produce V4 in S2, place: Section 4.4, published: 20%,
   kind: unchecked, missing: The typed sentences were not published.}
- {claim: People mostly produce each verb in the structures that they heard, place: Section 4.4,
   published: Figure 4, kind: unchecked, missing: The typed sentences were not published.}
- {claim: Generative learners say that they ignored the child, place: Section 5,
   published: stated, kind: unchecked, missing: The answers to the closing questions were not published.}
