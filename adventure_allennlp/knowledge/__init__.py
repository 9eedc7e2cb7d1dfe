"""Lexical knowledge: which phrases are related, and how."""
