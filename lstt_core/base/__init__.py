"""What every layer builds on: errors, checks, words, samples and their design."""
