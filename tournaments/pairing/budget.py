"""How a contest's final spreads its budget of matches over its rounds."""


def tables_in_round(entries: int, paired: int, budget: int, per_pairing: int) -> int:
    """How many pairings play next, when `paired` matches of the `budget` have been paired.

    Everybody plays until half of the budget has gone, and then only the less sure half does.
    """
    everybody = entries // 2
    wanted = everybody if 2 * paired < budget else (everybody + 1) // 2
    return max(0, min(wanted, (budget - paired) // per_pairing))
