"""What every job's HTML page shares. A page has no script, and nothing to fetch."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from adventure_allennlp.pages import wording
from adventure_allennlp.pairs import Step


def render(template: str, *rooms: str, **values: Any) -> str:
    """Fill in a template from the `templates` folders of these rooms, such as "attack"."""
    loaders = [PackageLoader(f"adventure_allennlp.{room}") for room in (*rooms, "pages")]
    environment = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "points": wording.points,
        "p_value": wording.p_value,
        "count": "{:,}".format,
        "step_record": Step.to_record,
    }
    environment.globals["mark_differences"] = wording.mark_differences
    return environment.get_template(template).render(**values)
