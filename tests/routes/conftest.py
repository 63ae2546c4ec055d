from tests.support.seeds import fixed_seeds  # noqa: F401
