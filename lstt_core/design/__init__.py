"""How the rows were collected, and so how they may be shuffled, folded and contrasted."""
