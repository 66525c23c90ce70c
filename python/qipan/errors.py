"""What can go wrong. The native module raises these too."""


class QipanError(Exception):
    """The base of this package's own errors."""


class _Coded(QipanError):
    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


class SetupError(QipanError, ValueError):
    """There is no such game, option, revision or position."""


class IllegalAction(_Coded, ValueError):
    """An action or a step is refused, and nothing has changed. `code` names the rule, such as `into-check`."""


class RecordError(QipanError, ValueError):
    """A file or one of its games cannot be read or written."""


class ServerError(_Coded):
    """A call failed. `code` is gRPC's, such as `PermissionDenied` or `Unavailable`."""


class QipanWarning(UserWarning):
    """Something was left out: a bad game, what a format cannot hold, or the rest of a count."""
