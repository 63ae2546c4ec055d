from tests.fronting import front  # noqa: F401
