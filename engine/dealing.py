"""Seeds, and the cards that follow from them.

Everything here is SHA-256 and SHAKE-256 over a fixed encoding. Stored records are checked against
these functions, so their output must never change; `random` promises no such thing.
"""

import hashlib
import secrets
import struct

from engine.cards import DECK, HAND_SIZE, SEATS, SUITS

_DEALING_ORDER = [(card, SUITS.index(card[1]), len(DECK) - i) for i, card in enumerate(DECK)]
_DRAWS = struct.Struct(f">{len(DECK)}Q")


def new_seed() -> str:
    """A secret of 128 random bits, in hexadecimal."""
    return secrets.token_hex(16)


def derive_seed(secret: str, *labels: str | int) -> str:
    """Derive a separate seed from `secret` for each list of labels.

    A derived seed reveals neither the secret nor the other seeds that come from it.
    """
    return hashlib.sha256(_encoded("seed", secret, *labels)).hexdigest()


def seed_hash(secret: str) -> str:
    """The SHA-256 of a secret.

    Publishing it before play proves afterwards that the secret was not changed.
    """
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def bot_seed(seed: str, seat: str) -> int:
    """The seed that a seat's bot gets for its own randomness.

    It has 31 bits, which every language's integers can hold.
    """
    return _draw("bot", seed, seat) % 2**31


def dealer_of(seed: str, number: int) -> str:
    """Who deals in a match's deal `number`, counted from 1."""
    return SEATS[(_draw("dealer", seed) + number - 1) % 4]


def hands_by_suit(seed: str, number: int) -> list[list[list[str]]]:
    """The cards of a match's deal `number`, by seat and then by suit."""
    # Each card in turn takes one of the places left in the hands. The draws have 64 bits, so
    # taking remainders favours no place by more than one part in 2**58.
    draws = _DRAWS.unpack(hashlib.shake_256(_encoded("cards", seed, number)).digest(_DRAWS.size))
    hands: list[list[list[str]]] = [[[], [], [], []] for _ in SEATS]
    places = hands * HAND_SIZE
    for card, suit, left in _DEALING_ORDER:
        places.pop(draws[-left] % left)[suit].append(card)
    return hands


def deal_hands(seed: str, number: int = 1) -> dict[str, tuple[str, ...]]:
    """The hands of a match's deal `number`, whatever was played before it."""
    hands = zip(SEATS, hands_by_suit(seed, number), strict=True)
    return {seat: tuple(card for suit in suits for card in suit) for seat, suits in hands}


def _draw(*parts: str | int) -> int:
    return int.from_bytes(hashlib.shake_256(_encoded(*parts)).digest(8), "big")


def _encoded(*parts: str | int) -> bytes:
    # The lengths keep ("ab", "c") apart from ("a", "bc").
    encoded = "sixtyfive"
    for part in parts:
        encoded += f" {len(str(part))}:{part}"
    return encoded.encode(errors="surrogatepass")
