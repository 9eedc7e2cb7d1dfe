"""What the logic sees in a pair, as a model's input.

Stored models were trained on the order of `MARKS` and `LogicLink`: never change either.
"""
