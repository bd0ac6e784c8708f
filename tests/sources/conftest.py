from tests.support.sources import desk

__all__ = ["desk"]
