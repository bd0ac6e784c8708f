"""An agent's work: update the plan, take one action, observe, and repeat."""
