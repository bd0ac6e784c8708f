from tests.support.sources import workspace

__all__ = ["workspace"]
