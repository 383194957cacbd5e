"""Before collecting data: how many people a study needs, and which test tells learners apart."""
