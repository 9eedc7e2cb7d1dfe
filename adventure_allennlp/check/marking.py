"""Which words of a flagged claim to mark."""

from more_itertools import strip

from adventure_allennlp.check.signals import unseen
from adventure_allennlp.check.verdicts import Span
from adventure_allennlp.knowledge.answers import FUNCTION_WORDS
from adventure_allennlp.language.evidence import Claim, Sources
from adventure_allennlp.language.terms import stems_of, terms_of

# Unseen words with no more than this many words between them are marked as one phrase.
_GAP = 3


def doubtful_words(answer: str, claim: Claim, differing: str, sources: Sources) -> list[Span]:
    """The words that differ from the evidence; or those that no source has; or the whole claim."""
    terms = terms_of(answer[claim.start : claim.end])
    stems = [term.stem for term in terms]
    wanted = list(strip(stems_of(differing), FUNCTION_WORDS.__contains__))
    places = [i for i in range(len(stems)) if wanted and stems[i : i + len(wanted)] == wanted]
    runs = [[i, i + len(wanted) - 1] for i in places[:1]]
    if not runs:
        missing = {term.stem for term in unseen(claim.text, sources)}
        for i in (i for i, stem in enumerate(stems) if stem in missing):
            if runs and i - runs[-1][1] <= _GAP + 1:
                runs[-1][1] = i
            else:
                runs.append([i, i])
    spans = [(claim.start + terms[a].start, claim.start + terms[b].end) for a, b in runs]
    # Where most of a claim is new, people mark all of it.
    is_new = not wanted and 2 * sum(end - start for start, end in spans) > claim.end - claim.start
    return spans if spans and not is_new else [(claim.start, claim.end)]
