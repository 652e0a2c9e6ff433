#!/usr/bin/env python3
"""Recomputes a draw, with nothing of Vez's: curl -s URL/v1/sales/SALE/draw | ./check-draw.py [HASH]

HASH is the one that was published before the draw. Prints the numbers in the order of service:
those of a lobby's places, or of a raffle's entries. The list also has the numbers that took no
part, because they had left, were duplicates or were not confirmed. The others kept this order.
"""

import hashlib
import json
import sys


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


draw = json.load(sys.stdin)
promised = sys.argv[1] if len(sys.argv) > 1 else draw["hash"]
if not draw["seed"]:
    sys.exit(f"The draw has not been made. Keep its hash: {draw['hash']}")
if sha256(draw["seed"]) != promised:
    sys.exit("The seed is not the one that was promised.")

numbers = range(draw["first"], draw["last"] + 1)
for number in sorted(numbers, key=lambda n: sha256(f"{draw['seed']}:{draw['last']}:{n}")):
    print(number)
