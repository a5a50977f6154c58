"""`squiggle cards`."""

from squiggle.ops.catalogue.gates import ListCards, PastCards
from squiggle.ops.context import Context
from squiggle.store.cards import Cards


def list_cards(context: Context, given: ListCards) -> PastCards:
    cards = [card for card in reversed(Cards(context.project(given).dir).read()) if card]
    return PastCards(cards=cards[: given.limit], total=len(cards))
