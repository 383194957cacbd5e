# What the paper says about its own results. docs/claims.md gives the criterion for each kind.
- {claim: Mean on novel strings at set size 1, place: Table 1, published: 12.0%,
   kind: mean, test: novel, condition: 1, mean: 12.0370, sd: 6.22070, n: 12}
- {claim: Mean on novel strings at set size 2, place: Table 1, published: 21.1%,
   kind: mean, test: novel, condition: 2, mean: 21.0648, sd: 11.18713, n: 12}
- {claim: Mean on novel strings at set size 24, place: Table 1, published: 79.3%,
   kind: mean, test: novel, condition: 24, mean: 79.2824, sd: 21.90796, n: 12}
- {claim: SD over networks at set size 1, place: Table 1, published: 6.2,
   kind: spread, test: novel, condition: 1, sd: 6.22070, n: 12}
- {claim: SD over networks at set size 2, place: Table 1, published: 11.2,
   kind: spread, test: novel, condition: 2, sd: 11.18713, n: 12}
- {claim: SD over networks at set size 24, place: Table 1, published: 21.9,
   kind: spread, test: novel, condition: 24, sd: 21.90796, n: 12}
- {claim: Set size affects generalisation at p < .001, place: Section 3, published: p < .001,
   kind: effect, test: novel, level: 0.001}
- {claim: Wilks' lambda for set size, place: Section 3, published: Λ = 0.085,
   kind: wilks_lambda, test: novel, value: 0.085, df: 2, n: 12}
- {claim: The F that goes with Wilks' lambda, place: Section 3, published: "F(2, 10) = 0.915",
   kind: wilks_f, wilks_lambda: 0.085, f: 0.915, df: [2, 10],
   comment: The paper's conclusion is not affected.}
- {claim: Set size 2 beats 1, place: Section 3, published: corrected p < .05,
   kind: pair, test: novel, lower: 1, higher: 2}
- {claim: Set size 24 beats 1, place: Section 3, published: corrected p < .05,
   kind: pair, test: novel, lower: 1, higher: 24}
- {claim: Set size 24 beats 2, place: Section 3, published: corrected p < .05,
   kind: pair, test: novel, lower: 2, higher: 24}
- {claim: Generalisation rises with each step in set size, place: Section 3 and Figure 2,
   published: a rise, kind: rise, test: novel,
   main: the steady rise in generalisation with set size}
- {claim: The networks do not show people's U, place: Section 3, published: no U,
   kind: no_u, test: novel}
- {claim: At set size 24 the networks match people, place: Section 3, published: people about 75%,
   kind: mean, test: novel, condition: 24, mean: 75,
   comment: "As in the paper, this sets exact matches, which have no chance level, against yes/no
     judgments, where chance is 50%."}
- {claim: At set size 1 the networks predict X after A in trained strings, place: Section 3,
   published: 99.42%, kind: mean, test: trained_x, condition: 1, mean: 99.42, n: 12}
- {claim: At set size 1 the networks predict B in trained strings, place: Section 3,
   published: 96.18%, kind: mean, test: trained, condition: 1, mean: 96.18, n: 12}
- {claim: At set size 1 predicting B relies on the one trained X, place: Section 3,
   published: 96.2% against 12.0%, kind: gap, condition: 1, lower: novel, higher: trained}
