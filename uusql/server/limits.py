"""What the server takes at most. docs/serving.md states each of these."""

BODY_BYTES = 2**20
BODY_SECONDS = 10
N = 1000
USUAL_N = 10
LIST = 1000
"""Events in a request, or ids in one of its lists."""
TEXT = 200
"""Characters in an id, a title, a key or a search."""
NUMBER = 10**12
"""A rating or a quantity, either way from 0. Far larger ones would overflow the model's sums."""
WAIT_SECONDS = 5
"""In a queue."""
