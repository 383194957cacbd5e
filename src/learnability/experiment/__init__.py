"""Builds the human experiment as a static site, from the pages and scripts in site/."""
