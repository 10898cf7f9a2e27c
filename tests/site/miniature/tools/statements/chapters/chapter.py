def def_two(box):
    box.says(2)
    box.says(2)


def lem_small(box):
    box.says(1, "≤", 2, hardest=["far", "near"])
