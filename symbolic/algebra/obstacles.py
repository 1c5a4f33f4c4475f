"""What can stop a calculation. None of these reaches the user as an exception."""


class Obstacle(Exception):
    """The calculation cannot go on as it is. This says nothing about the claim."""


class Unsupported(Obstacle):
    """The prover has no rule for this. The message says what it is."""


class Undefined(Exception):
    """The formula is undefined at every point under consideration. The message says why."""
