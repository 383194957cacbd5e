"""People's judgments, typed sentences and ratings in a study of verbs."""
