"""A limit on a search's work. It counts steps, not seconds, so the same input gives the same answer."""


class OutOfBudget(Exception):
    pass


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfBudget
