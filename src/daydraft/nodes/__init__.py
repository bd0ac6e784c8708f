"""One file a node. Nodes move data between channels; the rules are in `daydraft.domain`."""
