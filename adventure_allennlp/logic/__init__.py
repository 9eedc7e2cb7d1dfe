"""Natural logic: what an edit does to a sentence, and the label of a given pair."""
