"""What a level is: its baked grid, its objects, its tuning, and the vocabulary of maps."""
