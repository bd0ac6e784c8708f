"""Reading what the user writes: with a model, or with rules when there is none."""
