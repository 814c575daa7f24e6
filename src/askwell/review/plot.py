"""Precision against coverage, as an SVG file that needs nothing else."""

import math
from collections.abc import Callable

from askwell.review.calibration import Calibration, Point

_WIDTH, _HEIGHT = 720, 460
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 690, 90, 400
_BLUE, _RED, _GREY = "#1d5f9e", "#b3412c", "#59636e"


def precision_plot(result: Calibration) -> str:
    lowest = min([result.wanted_precision, *(point.precision for point in result.curve)])
    floor = max(0, math.floor(lowest * 10) - 1)

    def x(coverage: float) -> float:
        return round(_LEFT + coverage * (_RIGHT - _LEFT), 1)

    def y(precision: float) -> float:
        return round(_TOP + min(1, (1 - precision) / (1 - floor / 10)) * (_BOTTOM - _TOP), 1)

    def curve(height: Callable[[Point], float], style: str) -> str:
        points = " ".join(f"{x(p.coverage)},{y(height(p))}" for p in result.curve if height(p) >= floor / 10)
        return f'<polyline points="{points}" fill="none" stroke="{_BLUE}" stroke-linejoin="round" {style}/>'

    title = f"Precision against coverage, on {result.questions:,} judged questions"
    parts = [f"<title>{title}</title>", '<rect width="100%" height="100%" fill="white"/>']
    parts.append(f'<text x="{_LEFT}" y="30" font-size="17" font-weight="bold">{title}</text>')
    for tenth in range(floor, 11):
        parts.append(_level(y(tenth / 10), 'stroke="#e3e6ea"'))
        parts.append(_label(_LEFT - 8, y(tenth / 10) + 4, f"{tenth * 10}%", "end"))
    parts += [_label(x(tenth / 10), _BOTTOM + 20, f"{tenth * 10}%", "middle") for tenth in range(0, 11, 2)]
    parts.append(_label(x(0.5), _BOTTOM + 44, "Coverage: the share of questions that are answered", "middle"))
    upright = _label(-(_TOP + _BOTTOM) / 2, 20, "Precision: the share of answers that are right", "middle")
    parts.append(f'<g transform="rotate(-90)">{upright}</g>')
    observed, bound = 'stroke-width="2.5"', 'stroke-width="1.5" stroke-dasharray="2 4"'
    wanted = f'stroke="{_RED}" stroke-dasharray="8 5"'
    parts += [_level(y(result.wanted_precision), wanted), curve(lambda point: point.precision, observed)]
    parts.append(curve(lambda point: point.lower_bound, bound))
    for left, style, name in (
        (_LEFT, f'stroke="{_BLUE}" {observed}', "Observed"),
        (
            _LEFT + 120,
            f'stroke="{_BLUE}" {bound}',
            f"{percent(result.confidence)} lower bound, each point alone",
        ),
        (_LEFT + 410, wanted, f"Wanted: {percent(result.wanted_precision)}"),
    ):
        parts += [f'<path d="M{left} 54h26" {style}/>', _label(left + 32, 58, name, "start")]
    if result.coverage is not None and result.precision is not None:
        across, down = x(result.coverage), y(result.precision)
        parts.append(f'<circle cx="{across}" cy="{down}" r="6" fill="{_BLUE}"/>')
        anchor = "end" if result.coverage > 0.85 else "start"
        parts.append(_label(across, down - 12, f"Threshold {result.threshold:.2f}", anchor))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def percent(share: float) -> str:
    """A share that the user chose, with all its digits: 99.5% must not read as 100%."""
    return f"{share * 100:g}%"


def _level(height: float, style: str) -> str:
    return f'<path d="M{_LEFT} {height}H{_RIGHT}" {style}/>'


def _label(across: float, down: float, text: str, anchor: str) -> str:
    return f'<text x="{across}" y="{down}" text-anchor="{anchor}" fill="{_GREY}">{text}</text>'
