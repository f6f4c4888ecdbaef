"""A step in words: names, arithmetic and narration."""
