"""Makes the packages of Vez. `scripts/package` runs it."""
