"""Repairs to AllenNLP 2.10.1, which has had its last release. Importing a module applies its own.

Each has a test that fails without it: in tests/repairs/, or for --force, with the `train` command.
"""
