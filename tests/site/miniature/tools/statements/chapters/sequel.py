def thm_large(box):
    box.says(1)
    box.says(4)
    box.cannot_evaluate("for ever", "That is too long.")
