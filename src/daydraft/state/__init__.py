"""Turn and result schemas, the graph state and its reducer."""
