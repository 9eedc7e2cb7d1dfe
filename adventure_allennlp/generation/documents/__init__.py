"""Supported and unsupported claims about a user's own documents."""

from adventure_allennlp.generation.documents.pairing import claims_about
from adventure_allennlp.generation.documents.reading import Document, read_documents

__all__ = ["Document", "claims_about", "read_documents"]
