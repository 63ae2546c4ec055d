"""Replays a record, and names the first thing in it that the rules or its seed contradict."""

from collections.abc import Mapping

from engine.cards import DECK, SEATS, SIDES, other_side, seat_after, side_of
from engine.deal import Deal
from engine.dealing import deal_hands, dealer_of, derive_seed, seed_hash
from engine.errors import BadDeal, FalseRecord, IllegalCard
from engine.record import DealRecord, MatchRecord


def verify_record(record: MatchRecord, published_hash: str | None = None) -> None:
    """Raise `FalseRecord` unless the rules, and the seed if there is one, give this match.

    With `published_hash`, the record must also prove that its cards come from the secret that
    has that hash.
    """
    _check_fair_cards(record, published_hash)
    if not record.deals:
        raise FalseRecord("there are no deals")
    score = dict.fromkeys(SIDES, 0)
    for number, logged in enumerate(record.deals, 1):
        if record.fixed_deals:
            _check_goes_on(record, record.fixed_deals, number)
        elif max(score.values()) >= record.target:
            raise FalseRecord(f"the match was already over, at {_worded(score)}", number)
        deal = _dealt(record, number)
        _replay(deal, logged, number)
        if record.forfeit and number == len(record.deals):
            _check_cut_short(deal, logged, number)
        else:
            _check_finished(deal, logged, number)
        for side, earned in deal.victory_points.items():
            score[side] += earned
    _check_result(record, score)


def _check_fair_cards(record: MatchRecord, published_hash: str | None) -> None:
    proof = record.fair_cards
    if published_hash is not None:
        if proof is None:
            raise FalseRecord("there is no fair_cards field to check against the published hash")
        if proof.hash != published_hash.lower():
            raise FalseRecord("its hash is not the published one")
        if proof.secret is None:
            raise FalseRecord("its secret is not out yet: fetch it again after the tournament")
    if proof is None or proof.secret is None:
        return
    if seed_hash(proof.secret) != proof.hash:
        raise FalseRecord("the secret in fair_cards does not have the hash in fair_cards")
    if derive_seed(proof.secret, *proof.labels) != record.seed:
        raise FalseRecord("the seed does not follow from the secret and labels in fair_cards")


def _check_goes_on(record: MatchRecord, length: int, number: int) -> None:
    """Refuse a deal past a match's fixed length, unless the sides were level before it."""
    earlier = [deal.points for deal in record.deals[: number - 1] if deal.points]
    lead = sum(points["NS"] - points["EW"] for points in earlier)
    if number > length and lead != 0:
        raise FalseRecord(f"the match was already over, after {length} deals", number)


def _dealt(record: MatchRecord, number: int) -> Deal:
    logged = record.deals[number - 1]
    try:
        deal = Deal(logged.hands, logged.dealer)
    except BadDeal as error:
        raise FalseRecord(str(error), number) from None
    dealer = seat_after(record.deals[0].dealer, number - 1)
    if record.seed is not None:
        dealer = dealer_of(record.seed, number)
        hands, written = deal_hands(record.seed, number), deal.hands
        for seat in SEATS:
            if written[seat] != hands[seat]:
                raise FalseRecord(f"{seat}'s hand is not the one that the seed gives", number)
    if deal.dealer != dealer:
        raise FalseRecord(f"the dealer should be {dealer}, not {deal.dealer}", number)
    return deal


def _replay(deal: Deal, logged: DealRecord, number: int) -> None:
    for index, card in enumerate(logged.plays):
        if deal.is_over:
            raise FalseRecord(f"{len(logged.plays)} cards are played, not {len(DECK)}", number)
        try:
            deal.play(card)
        except IllegalCard as error:
            raise FalseRecord(str(error), number, index // 4 + 1) from None


def _check_cut_short(deal: Deal, logged: DealRecord, number: int) -> None:
    if deal.is_over or logged.points is not None:
        raise FalseRecord("a forfeit leaves the last deal unfinished, with null points", number)


def _check_finished(deal: Deal, logged: DealRecord, number: int) -> None:
    if not deal.is_over:
        raise FalseRecord(f"play stops before {deal.turn}'s card", number, len(deal.tricks) + 1)
    if logged.points != deal.points:
        written = "null" if logged.points is None else _worded(logged.points)
        raise FalseRecord(f"the points should be {_worded(deal.points)}, not {written}", number)


def _check_result(record: MatchRecord, score: Mapping[str, int]) -> None:
    if record.forfeit:
        winner = other_side(side_of(record.forfeit.seat))
    elif record.fixed_deals:
        if len(record.deals) < record.fixed_deals:
            raise FalseRecord(f"the deals stop short of {record.fixed_deals}")
        points = record.points
        winner = "" if points["NS"] == points["EW"] else max(SIDES, key=points.__getitem__)
    elif max(score.values()) >= record.target:
        winner = max(SIDES, key=score.__getitem__)
    else:
        raise FalseRecord(f"the deals stop at {_worded(score)}, short of {record.target}")
    if record.victory_points != score:
        written = _worded(record.victory_points)
        raise FalseRecord(f"the victory points should be {_worded(score)}, not {written}")
    if record.winner != winner:
        raise FalseRecord(f"the winner should be {winner or 'null'}, not {record.winner or 'null'}")


def _worded(score: Mapping[str, int]) -> str:
    return f"NS {score['NS']} EW {score['EW']}"
