"""One module for each command of the `learnability` program."""
