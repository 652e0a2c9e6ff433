"""The generators of the pages in docs/reference. `scripts/make-reference` runs them."""
