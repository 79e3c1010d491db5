"""One module for each decision that fit.py fits: it turns labels into contests."""
