"""Check every box in the book, and say what was read."""

import sys

from tools import pages
from tools.statements.book import statements

boxes = [box for page in pages.find() for box in statements(page)]
if complaints := [complaint for box in boxes for complaint in box.complaints()]:
    sys.exit("\n".join(complaints))

count = sum(each.repeats is None for box in boxes for each in box.cases[0].expected)
print(f"{count} formulas in {len(boxes)} boxes agree with Python.")
for box in boxes:
    for words, reason in box.unevaluated.items():
        print(f'Not evaluated, in {box.label}: "{words}". {reason}')
