"""Turn records, their upload to LangSmith, and replay."""
