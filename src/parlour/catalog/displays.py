"""How each built-in game looks to someone at the table. These are the games' `show` functions."""

from collections.abc import Collection, Sequence
from fractions import Fraction

Rows = list[str | Sequence[object]]
FACES, BACK = "⚀⚁⚂⚃⚄⚅", "▒"
LONGEST_ROW = 60


def names(player: int | None) -> tuple[str, str]:
    """What to call the viewer, and the other of two players. An onlooker sits with player 0."""
    return ("Player 0", "Player 1") if player is None else ("You", "Opponent")


def name(number: int, player: int | None) -> str:
    return "You" if number == player else f"Player {number}"


def squares(board: str) -> Rows:
    return [board[:3], board[3:6], board[6:]]


def line(tokens: Sequence[int], stacks: int, worths: Sequence[Fraction | int] | None, player: int | None) -> Rows:
    points = range(1, (stacks if worths is None else len(worths)) + 1)
    holders = [f"{name(number, player)}: point {token}" for number, token in enumerate(tokens)]
    money = "Point k holds $k." if worths is None else "The points hold " + ", ".join(f"${w}" for w in worths) + "."
    mine = tokens[player] if player is not None and player < len(tokens) else None
    return [money, ["●" if point == mine else "○" if point in tokens else point for point in points], *holders]


def deck(cards: int) -> Rows:
    return [[BACK] * min(cards, LONGEST_ROW), f"{cards} cards, face down"]


def unseen_cards(below: int, above: int) -> Rows:
    cards = [BACK] * below + [f"{below + 1}♠"] + [BACK] * above
    counts = f"Unseen cards: {below} lower, {above} higher"
    return [cards, counts, "Those that are left are numbered afresh."] if len(cards) <= LONGEST_ROW else [counts]


def pile(top: int, cards: int, deck: Sequence[object] | None, collected: Fraction, player: int | None) -> Rows:
    left = (range(1, cards + 1) if deck is None else deck)[top - 1 :]
    lead = f"{names(player)[0]}: {abs(collected)} {'behind' if collected < 0 else 'ahead'}" if collected else "Level"
    faces = [f"{card}♦" if place == 0 else f"{card}♠" for place, card in enumerate(left[:8])]
    more = f", and {len(left) - 8} more" * (len(left) > 8)
    return [lead, faces, f"The red card is on offer{more}."] if left else [lead]


def colours(red: int, black: int, collected: Fraction) -> Rows:
    return [f"Winnings: {collected}", [f"{red}♥", f"{black}♠"], f"{red} red and {black} black cards are left."]


def shooters(order: Sequence[int] | None, aim: Sequence[object], player: int | None) -> Rows:
    standing = range(len(aim)) if order is None else order
    states = ["out" if n not in standing else f"hits {chance}" for n, chance in enumerate(aim)]
    turn = f"{'Last one in' if len(standing) == 1 else 'To shoot'}: {name(standing[0], player)}"
    return [[f"{name(number, player)}: {state}" for number, state in enumerate(states)], turn]


def tennis_score(mine: int, yours: int) -> Rows:
    if max(mine, yours) >= 4 or mine == yours == 3:
        leader = "server" if mine > yours else "receiver"
        return [["Deuce" if mine == yours else f"{'Game' if abs(mine - yours) > 1 else 'Advantage'}, {leader}"]]
    return ["Server, and receiver", [("0", "15", "30", "40")[points] for points in (mine, yours)]]


def race_to_goal(me: int, you: int, turn: int, goal: int, seat: int, player: int | None, drawn: int | None) -> Rows:
    me, turn = (me + turn, 0) if me + turn >= goal else (me, turn)
    (viewer, other), scores = names(player), (you, me) if seat else (me, you)
    at_stake = [f"{other if seat else viewer}, this turn: {turn}"] * (me < goal)
    return [f"First to {goal}", [f"{viewer}: {scores[0]}", f"{other}: {scores[1]}"], *last_roll(drawn), *at_stake]


def solo_race(bank: int, turn: int, goal: int, collected: Fraction, drawn: int | None) -> Rows:
    return [
        f"The goal is {goal}. Turns used: {collected}",
        [f"Banked: {bank}", f"This turn: {turn}"],
        *last_roll(drawn),
    ]


def last_roll(die: int | None) -> Rows:
    return [[FACES[die - 1]]] if die else []


def hands(cards: int, player: int | None, sees: object, so_far: Sequence[object] = ()) -> Rows:
    """A player sees one card and the bets before their turn. An onlooker, or anyone at the end, sees both."""
    known = so_far[:2]
    if not so_far and sees is not None:
        own, *bets = sees if isinstance(sees, tuple) else (sees,)
        known = (None, own) if player else (own, None)
    else:
        bets = list(so_far[2:])
    faces = [
        BACK if card is None else f"{'JQK'[int(str(card)) - 1] if cards == 3 else card}♠"
        for card in (*known, None, None)
    ]
    viewer, other = names(player)
    rows: Rows = [f"{other}:", [faces[1 - (player or 0)]], f"{viewer}:", [faces[player or 0]]]
    said = [f"{viewer if turn % 2 == (player or 0) else other}: {bet}" for turn, bet in enumerate(bets)]
    return [*rows, ", ".join(said)] if said else rows


def scorecard(free: Collection[object], upper: int, collected: Fraction, dice: Sequence[int] = ()) -> Rows:
    rows: Rows = [f"Score: {collected}. Boxes 1 to 6: {upper} of 63"]
    if dice:
        rows.append([FACES[die - 1] for die in dice])
    return [*rows, "Free boxes:", sorted(free, key=str)] if free else rows


def count(balls: int, strikes: int, player: int | None) -> Rows:
    role = "Player 0 bats." if player is None else "You pitch." if player else "You bat."
    return [
        role,
        "Balls",
        ["○" if n < balls else "" for n in range(4)],
        "Strikes",
        ["●" if n < strikes else "" for n in range(3)],
    ]
