from tests.support.syncing import user

__all__ = ["user"]
