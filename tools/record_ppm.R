# Record what the authors' own PPM-Decay does, for tests/learners/ to compare ours with.
#
#     Rscript tools/record_ppm.R > tests/data/peers/ppm.json
#
# It needs jsonlite, and pmcharrison/ppm at commit d58e759. The inputs are ours.
set.seed(1)
stretches <- lapply(c(1, 12, 2, 8), function(n) unlist(sample(list(1:3, c(4, 2), c(1, 1, 3)), n, TRUE)))
settings <- list(
  list(order_bound = 10),
  list(order_bound = 2, buffer_length = 4, buffer_weight = 2, stm_weight = 1.5, stm_duration = 6,
       ltm_weight = 0.4, ltm_half_life = 20, ltm_asymptote = 0.1)
)
runs <- lapply(settings, function(ours) {
  theirs <- ours
  names(theirs)[names(theirs) == "buffer_length"] <- "buffer_length_items"
  model <- do.call(ppm::new_ppm_decay, c(theirs, alphabet_size = 5, buffer_length_time = 1e9))
  ends <- cumsum(lengths(stretches))
  expected <- Map(function(words, end) {
    ppm::model_seq(model, words, time = end - length(words) + seq_along(words))$distribution
  }, stretches, ends)
  list(settings = ours, expected = expected)
})
texts <- sapply(stretches, function(words) paste(letters[words], collapse = ""))
cat(jsonlite::toJSON(list(stretches = texts, runs = runs), auto_unbox = TRUE, digits = 10), "\n", sep = "")
