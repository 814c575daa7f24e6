"""Which embedding to use: accuracy on dev, weighed against size and speed."""

from collections.abc import Sequence

from askwell.probing.report import POINT, Recommendation, Summary


def recommend(summaries: Sequence[Summary], majority: float) -> Recommendation:
    """The cheapest embedding within a point of the best on dev. Test scores play no part in the choice."""
    best = max(summaries, key=lambda each: each.dev_accuracy)
    close = [each for each in summaries if best.dev_accuracy - each.dev_accuracy <= POINT]
    # Timings are rough, so only a factor of two counts. An unknown speed counts as fast enough.
    fastest = max(each.texts_per_second or 0 for each in close)
    quick = [each for each in close if (each.texts_per_second or fastest) >= fastest / 2]
    pick = min(quick, key=lambda each: (each.dimension, -each.dev_accuracy))

    if len(summaries) == 1:
        text = f"Only {pick.embedding} ({_cost(pick)}) was probed. Give more embeddings to compare it with."
    elif pick is not best:
        text = (
            f"Use {pick.embedding} ({_cost(pick)}). On dev it is only {_gap(best, pick)} behind the most "
            f"accurate, {best.embedding}, which costs more ({_cost(best)})."
        )
    else:
        second = max((each for each in summaries if each is not best), key=lambda each: each.dev_accuracy)
        gap = _gap(best, second)
        lead = "level with" if gap == _gap(best, best) else f"{gap} ahead of"
        text = (
            f"Use {pick.embedding} ({_cost(pick)}). It is the most accurate on dev, {lead} "
            f"{second.embedding} ({_cost(second)})."
        )
    scores = f"Its test accuracy is {pick.accuracy:.1%}, against {majority:.1%} for the commonest label."
    if pick.interval.low <= majority:
        text = f"No embedding clearly beats guessing. The best buy is {pick.embedding} ({_cost(pick)})."
    return Recommendation(pick.embedding, best.embedding, f"{text} {scores}")


def _cost(summary: Summary) -> str:
    speed = summary.texts_per_second
    return f"{summary.dimension:,} dimensions" + (f", about {rounded(speed)} texts a second" if speed else "")


def rounded(speed: float) -> str:
    """To two significant digits, since a short timing is no more precise."""
    return f"{float(f'{speed:.2g}'):,.10g}"


def _gap(better: Summary, worse: Summary) -> str:
    return f"{(better.dev_accuracy - worse.dev_accuracy) / POINT:.1f} points"
