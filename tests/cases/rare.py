from cardsearch import CHANCE


class Rare:
    """Three hidden numbers. `risky` wins 1, but loses 200 where the first is 0, and so is worth -1.01. `safe` is 0."""

    players = 2

    def __init__(self, stake=1):
        self.stake = stake

    def start(self):
        return ()

    def mover(self, state):
        return CHANCE if len(state) < 3 else 0

    def actions(self, state):
        return range(100) if len(state) < 3 else ["risky", "safe"]

    def probabilities(self, state):
        return [0.01] * 100

    def result(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 4

    def utilities(self, state):
        value = self.stake * (0 if state[3] == "safe" else -200 if state[0] == 0 else 1)
        return value, -value

    def view(self, state, player):
        return len(state), state[3:]

    def draw(self, state, player, rng):
        return tuple(int(rng.random() * 100) for _ in range(3))
