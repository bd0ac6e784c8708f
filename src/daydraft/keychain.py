"""Keys and passwords in the system keyring. Importing the library is slow, so only a call does it."""

from daydraft.domain.models.errors import DaydraftError

_SERVICE = "daydraft"


def read_secret(name: str) -> str | None:
    """None if it is not there, or there is no keyring to ask."""
    import keyring

    try:
        return keyring.get_password(_SERVICE, name)
    except keyring.errors.KeyringError:
        return None


def save_secret(name: str, secret: str) -> None:
    import keyring

    try:
        keyring.set_password(_SERVICE, name, secret)
    except keyring.errors.KeyringError as error:
        cause = type(error).__name__
        raise DaydraftError("invalid_input", f"The system keyring cannot be used ({cause}).") from None


def delete_secret(name: str) -> None:
    import keyring

    if read_secret(name) is not None:
        keyring.delete_password(_SERVICE, name)
