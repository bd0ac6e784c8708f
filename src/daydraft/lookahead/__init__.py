"""Skills, greedy choice and search. No I/O."""
