"""The trend of duplicates and knots, as line charts with their figures."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from theseus_guard.tools.survey.measures import Sample, Survey
from theseus_guard.tools.survey.output.data import SAMPLE_COLUMNS, day, sample_row
from theseus_guard.tools.survey.output.elements import Content, note, table, tag

_WIDTH, _HEIGHT = 480, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 20, 460, 26, 160


def _chart(title: str, samples: Sequence[Sample], values: Sequence[int], kind: str) -> Element:
    step = (_RIGHT - _LEFT) / max(1, len(values) - 1)
    rise = (_BOTTOM - _TOP) / max(1, *values)
    points = [(round(_LEFT + step * number), round(_BOTTOM - rise * value)) for number, value in enumerate(values)]
    marks = [
        tag("circle", tag("title", f"{day(sample)}, {sample.commit[:8]}: {value:,}"), cx=x, cy=y, r=3.5)
        for sample, value, (x, y) in zip(samples, values, points, strict=True)
    ]
    every = -(-len(values) // 16)  # more figures than this would overlap
    figures = [tag("text", value, x=x, y=y - 9) for value, (x, y) in list(zip(values, points, strict=True))[::-every]]
    drawing = tag(
        "svg",
        tag("line", x1=_LEFT, x2=_RIGHT, y1=_BOTTOM, y2=_BOTTOM),
        tag("polyline", points=" ".join(f"{x},{y}" for x, y in points)),
        *marks,
        *figures,
        tag("text", day(samples[0]), x=_LEFT, y=_HEIGHT - 8, class_="first"),
        tag("text", day(samples[-1]), x=_RIGHT, y=_HEIGHT - 8, class_="last"),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=f"{title}: from {values[0]:,} to {values[-1]:,}",
    )
    return tag("figure", tag("figcaption", title), drawing, class_=kind)


def trend_section(survey: Survey) -> list[Content]:
    samples = survey.trend
    if not samples:
        return [tag("p", "There are no commits yet.")]
    charts = (
        _chart("Duplicate groups", samples, [sample.duplicates for sample in samples], "plain"),
        _chart("Knots", samples, [sample.knots for sample in samples], "tangled"),
    )
    return [
        note("Evenly spaced commits of the first-parent history, each read under today's settings."),
        tag("div", *charts, class_="charts"),
        tag("details", tag("summary", "The figures"), table(SAMPLE_COLUMNS, map(sample_row, samples))),
    ]
