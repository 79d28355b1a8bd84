"""What one fit says, in sentences and as an equation."""

import math
from collections.abc import Callable, Sequence

from fitreport.stats.distributions import SIGNIFICANT
from fitreport.stats.findings import Curved, Leverage, Outlier, Reversal, find
from fitreport.stats.residuals import ALARM
from fitreport.stats.results import Extent, Fit, Prediction, Term
from fitreport.wording import numbers as n
from fitreport.wording.evidence import drifts, evidence, overall_p, testable
from fitreport.wording.names import Name, Names

MOST_SLOPE_SENTENCES = 12


def shape(fit: Fit) -> str:
    if len(fit.x) > 1 or fit.predictors[0].levels:
        return "model"
    return "line" if fit.degree == 1 else "curve"


def predictors(fit: Fit, names: Names) -> str:
    if len(fit.x) > 4:
        return n.counted(len(fit.x), "predictor")
    return n.listing([names.of(item) for item in fit.predictors])


def title(fit: Fit, names: Names) -> str:
    return f"{names.of(fit.target)} against {predictors(fit, names)}"


def r_squared(fit: Fit) -> str:
    return n.r_squared(fit.r_squared, fit.sse == 0)


def r_squared_is(fit: Fit) -> str:
    return "R² is undefined" if fit.r_squared is None else n.equals("R²", r_squared(fit))


def explained_share(fit: Fit) -> str:
    share = fit.r_squared or 0.0
    return n.percent(share if fit.sse == 0 else min(share, 1 - 1e-12))


def term_names(fit: Fit, names: Names) -> list[str]:
    """The terms with the author's labels, in the order of `fit.terms`."""
    found = ["Intercept"] if fit.intercept else []
    for item in fit.predictors:
        shown = names.of(item)
        name = f"({shown.unit}s since {shown.origin})" if shown.origin else shown.text
        name = f"{shown} {name}" if shown.origin and len(fit.x) > 1 else name
        powers = (name + n.superscript(power) for power in range(2, item.terms + 1))
        found += [f"({name} is {level})" for level in item.levels[1:]] or [name, *powers]
    return found


def working_digits(fit: Fit, least: int) -> int:
    """Large terms that cancel need more digits, or the equation would not give the fit back."""
    sizes = [abs(fit.terms[0].estimate)] if fit.intercept else []
    for item, term in _first_terms(fit):
        start = fit.terms.index(term)
        for power in () if item.levels else range(1, item.terms + 1):
            reach = max(abs(item.low), abs(item.high))
            sizes.append(abs(fit.terms[start + power - 1].estimate) * math.prod([reach] * power))
    span = fit.target.high - fit.target.low
    ratio = min(max(sizes, default=0) / span, 1e16) if span else 1
    return least + max(0, math.floor(math.log10(ratio or 1)))


def equation(fit: Fit, names: Names) -> str:
    digits, text = working_digits(fit, 4), ""
    for position, (term, name) in enumerate(zip(fit.terms, term_names(fit, names), strict=True)):
        size = n.number(abs(term.estimate), digits)
        if position:
            text += f" {n.MINUS if term.estimate < 0 else '+'} "
        elif term.estimate < 0:
            text += n.MINUS
        text += size if fit.intercept and not position else f"{size} × {name}"
    return f"{names.of(fit.target)} = {text}"


def _first_terms(fit: Fit) -> list[tuple[Extent, Term]]:
    found, position = [], int(fit.intercept)
    for item in fit.predictors:
        found.append((item, fit.terms[position]))
        position += item.terms
    return found


def _step(item: Extent, name: Name) -> tuple[float, str]:
    """A difference in x that the data really spans, on the model's scale and in words."""
    span = item.high - item.low
    if item.logged:
        share = 0.1 if span > 0.2 else 0.01
        return math.log1p(share), f"{share:.0%} higher"
    step = 1.0 if 1 <= span < 2000 else 10.0 ** math.floor(math.log10(span / 2))
    return step, f"{name.gap(step)} {'later' if name.origin else 'higher'}"


def _change_in_target(fit: Fit, names: Names, digits: int) -> Callable[[float], str]:
    def describe(change: float) -> str:
        if not fit.target.logged:
            size = names[fit.y].gap(abs(change), digits)
        elif change > math.log(100):
            return f"{n.number(math.exp(min(change, 700)), digits)} times as high"
        else:
            size = f"{n.number(abs(math.expm1(change)) * 100, digits)}%"
        return f"{size} {'lower' if change < 0 else 'higher'}"

    return describe


def _difference(fit: Fit, term: Term, names: Names, where: str, step: float) -> str:
    y, found = names[fit.y], evidence(fit, term)
    change = _change_in_target(fit, names, n.digits_to_part(*found.ci) if found else 3)
    estimate = change(term.estimate * step)
    if found is None:
        return f"{where}, the {shape(fit)} puts {y} {estimate}."
    low, high = (change(end * step) for end in found.ci)
    if not found.significant:
        return (
            f"{where}, the data do not settle whether {y} is higher or lower: the estimate is "
            f"{estimate}, and the {found.name} runs from {low} to {high} ({n.p_is(found.p)}). "
            "That does not show that they are unrelated."
        )
    near, far = (high, low) if term.estimate < 0 else (low, high)
    if near.split()[-1] == far.split()[-1]:
        near = near.rsplit(" ", 1)[0] if near.endswith("er") else near
    typically = f"is typically {estimate}" if fit.target.logged else f"is {estimate} on average"
    return f"{where}, {y} {typically} ({found.name}: {near} to {far}; {n.p_is(found.p)})."


def slopes(fit: Fit, names: Names) -> list[str]:
    """One sentence for each slope, or for each level against its baseline."""
    if fit.r_squared is None:
        return []
    curves = [names.of(item) for item in fit.predictors if item.terms > 1 and not item.levels]
    found = [_polynomial(fit, curves)] if curves else []
    for item, term in _first_terms(fit):
        x, start = names[item.name], fit.terms.index(term)
        if len(item.levels) > 2:
            found += filter(None, [_category_as_a_whole(fit, item, names)])
        for level, own in zip(item.levels[1:], fit.terms[start:], strict=False):
            where = f"Where {x} is “{level}” rather than the baseline “{item.levels[0]}”"
            found.append(_difference(fit, own, names, where, 1))
        if not item.levels and item.terms == 1:
            step, words = _step(item, x)
            found.append(_difference(fit, term, names, f"Where {x} is {words}", step))
    if len(found) > MOST_SLOPE_SENTENCES:
        rest = len(found) - MOST_SLOPE_SENTENCES
        found[MOST_SLOPE_SENTENCES:] = [f"The table of coefficients has the other {rest:,}."]
    return found


def slope_caveat(fit: Fit) -> str | None:
    if fit.degree > 1:
        return None
    if drifts(fit):
        return "No interval or p-value would be honest here, as the residuals may drift."
    if find(fit.findings, Leverage):
        return "No interval is quoted, because so few rows decide the fit."
    if find(fit.findings, Curved):
        return "As the relation is curved, the real rate differs along the range."
    return None


def _category_as_a_whole(fit: Fit, item: Extent, names: Names) -> str | None:
    p = next((own.p for own in fit.contributions if own.x == item.name), fit.p)
    if p is None or not testable(fit):
        return None
    levels = f"the {len(item.levels)} values of {names[item.name]}"
    test = f"classical F test, {n.p_is(p)}"
    if p < SIGNIFICANT:
        return (
            f"Taken together, {names[fit.y]} differs between {levels} by more than chance ({test})."
        )
    return f"Taken together, {levels} show no clear difference in {names[fit.y]} ({test})."


def _polynomial(fit: Fit, curves: Sequence[Name]) -> str:
    opening = f"The slope changes along {n.listing(curves)}, so no single coefficient describes it."
    if fit.versus_line is None:
        return opening
    p = fit.versus_line.p
    if fit.p is not None and not testable(fit):
        return f"{opening} The findings below rule out a fair test against a straight line."
    if p >= SIGNIFICANT:
        return (
            f"{opening} The extra terms gain no more over a straight line than chance could "
            f"({n.p_is(p)}), so the data give no reason to prefer them."
        )
    doubt = ", by a test that the findings below make too generous" if fit.robust_method else ""
    return f"{opening} It beats a straight line by more than chance ({n.p_is(p)}{doubt})."


def variation(fit: Fit, names: Names) -> str | None:
    if fit.r_squared is None or fit.r_squared < 0 or fit.df == 0:
        return None
    return (
        f"The {shape(fit)} accounts for {explained_share(fit)} of the variation in "
        f"{names.of(fit.target)} ({r_squared_is(fit)})."
    )


def unseen_rows(fit: Fit) -> str | None:
    """Only where predicted R² tells another story than R²."""
    held_out = fit.predicted_r_squared
    if held_out is None or fit.r_squared is None or fit.r_squared < 0 or fit.sse == 0:
        return None
    result = n.equals("predicted R²", n.r_squared(held_out))
    opening = f"On rows that the {shape(fit)} has not seen, it"
    if held_out <= 0:
        return f"{opening} does no better than the mean ({result})."
    if held_out < fit.r_squared - 0.02:
        return f"{opening} accounts for about {n.percent(held_out)} of the variation ({result})."
    return None


def typical_error(fit: Fit, names: Names) -> str | None:
    if fit.sse == 0:
        return None
    y = names.of(fit.target)
    if fit.target.logged:
        factor = n.number(math.exp(fit.mae), n.digits_to_part(1, math.exp(fit.mae)))
        return (
            f"The fitted values typically differ from {names[fit.y]} by a factor of "
            f"{factor} (MAE = "
            f"{n.number(fit.mae)} on the log scale). This R² describes {y}, and cannot be compared "
            f"with the R² of a fit to {names[fit.y]} itself."
        )
    return (
        f"The {shape(fit)} misses {y} by {y.gap(fit.mae)} on average (MAE), or by "
        f"{y.gap(fit.rmse)} when large "
        f"misses count for more (RMSE); {y} itself runs from "
        f"{y.range(fit.target.low, fit.target.high)}."
    )


def _own_range(item: Extent, names: Names) -> str:
    ends = (math.exp(end) if item.logged else end for end in (item.low, item.high))
    return f"{names[item.name]} from {names[item.name].range(*ends)}"


def scope(fit: Fit, names: Names) -> str | None:
    numeric = [item for item in fit.predictors if not item.levels]
    if not numeric:
        return None
    ranges = n.listing([_own_range(item, names) for item in numeric], 6)
    text = f"The {shape(fit)} was fitted to {n.counted(fit.n, 'row')} with {ranges}, and says "
    text += f"nothing outside {'that range' if len(numeric) == 1 else 'those ranges'}."
    binary = (
        f"As {names[fit.y]} has only two values, the {shape(fit)} can predict impossible ones; "
        "logistic regression would suit it better."
    )
    two_valued = fit.target.two_valued and fit.df > 1 and fit.sst > 0
    return n.sentences(text, _intercept(fit, numeric, names), binary if two_valued else None)


def _intercept(fit: Fit, numeric: Sequence[Extent], names: Names) -> str | None:
    if not fit.intercept:
        return "It has no intercept: it is forced through zero."
    if fit.r_squared is None or len(fit.x) > 1:
        return None
    (item,), estimate = numeric, fit.terms[0].estimate
    x, y = names[item.name], names[fit.y]
    zero = x.value(1 if item.logged else 0)
    if not item.low <= 0 <= item.high:
        return f"The intercept has no meaning of its own, since {x} = {zero} lies outside the data."
    value = y.amount(math.exp(min(estimate, 700)) if fit.target.logged else estimate)
    return f"By its intercept, {y} is about {value} where {x} is {zero}."


def derived(fit: Fit, inputs: Sequence[str], names: Names) -> str | None:
    used = [names[name] for name in fit.x if name in inputs]
    if not used:
        return None
    return (
        f"{names[fit.y]} is computed from {n.listing(used)}, so a high R² is expected: it "
        "reflects the formula, and is no discovery."
    )


def objection(fit: Fit) -> str | None:
    """The clause that must follow "but" wherever this fit's R² is the news."""
    if fit.df == 0:
        return (
            f"with only {n.counted(fit.n, 'row')} it passes through every point whatever they are"
        )
    if find(fit.findings, Reversal):
        return "its slope points the opposite way to the slopes within the groups"
    if lever := find(fit.findings, Leverage):
        rows = "one row" if lever.count == 1 else n.counted(lever.count, "row")
        verb = "decides" if lever.count == 1 else "decide"
        return f"{rows} ({n.lines(lever.lines, lever.count)}) {verb} that result"
    curved = find(fit.findings, Curved)
    if drifts(fit):
        bend = "follow a curve and " if curved else ""
        return (
            f"the residuals {bend}seem to drift down the rows; if those are in time order, the "
            "match may be a coincidence"
        )
    differ = fit.slopes_differ is not None and fit.slopes_differ.p < ALARM
    if differ and not (curved and curved.share_of_sse > 0.5):
        return "the groups have different slopes, which one pooled fit hides"
    if curved and shape(fit) == "line":
        return "the relation is curved, so a straight line is the wrong shape for it"
    if curved:
        return f"the data bend in a way that this {shape(fit)} does not follow"
    outlier = find(fit.findings, Outlier)
    after = outlier.without.r_squared if outlier and outlier.without else None
    if outlier and after is not None and abs(after - (fit.r_squared or 0)) >= 0.05:
        one = outlier.count == 1
        return (
            f"{'one far-off row' if one else n.counted(outlier.count, 'far-off row')} "
            f"({n.lines(outlier.lines, outlier.count)}) weigh{'s' if one else ''} heavily: "
            f"without {'it' if one else 'them'}, {n.equals('R²', n.r_squared(after))}"
        )
    p = overall_p(fit)
    if p is not None and p >= SIGNIFICANT:
        method = f", {fit.robust_method}" if p != fit.p else ""
        return f"chance alone could give that much ({n.p_is(p)}{method})"
    if fit.df < 8 and fit.sse > 0:
        return f"{n.counted(fit.n, 'row')} are too few to rely on"
    return None


def verdict(fit: Fit, names: Names) -> str:
    """The fit in one sentence."""
    y, x = names.of(fit.target), predictors(fit, names)
    if fit.r_squared is None:
        return f"Every row has the same {y}, so there is no variation to explain."
    subject = {
        "line": f"A straight line on {x}",
        "curve": f"A curve of degree {fit.degree} in {x}",
        "model": f"A model with {x}",
    }[shape(fit)] + ("" if fit.intercept else ", forced through zero,")
    if fit.r_squared < 0:
        return f"{subject} predicts {y} worse than the plain mean does ({r_squared_is(fit)})."
    claim = f"{subject} accounts for {explained_share(fit)} of the variation in {y}"
    claim += f" ({r_squared_is(fit)})"
    if clause := objection(fit):
        return f"{claim}, but {clause}."
    if fit.sse == 0:
        return f"{claim}: an exact fit, which usually means that {y} was computed this way."
    return f"{claim}."


def point(prediction: Prediction, names: Names) -> str:
    values = (
        f"{names[name]} = {value if isinstance(value, str) else names[name].value(value, 12)}"
        for name, value in prediction.at.items()
    )
    return ", ".join(values)


def prediction(fit: Fit, found: Prediction, names: Names) -> str:
    y, digits = names[fit.y], n.digits_to_part(*(found.ci or (0, 0)))
    text = f"At {point(found, names)}, the {shape(fit)} predicts {y} = "
    text += f"{y.amount(found.estimate, digits)}."
    if found.ci and found.interval and fit.sse > 0 and not drifts(fit):
        one, mean = (
            " to ".join(y.amount(e, digits) for e in ends) for ends in (found.interval, found.ci)
        )
        average = "median" if fit.target.logged else "mean"
        text += f" The 95% interval is {one} for one new row, and {mean} for the {average} of many."
        if fit.findings:
            text += " Both assume a sound fit, which the findings put in doubt."
    return text


EXTRAPOLATION = (
    "This lies outside the range of the data. The fit may not hold there, and the interval does "
    "not allow for that."
)


def groups(pooled: Fit, own: Sequence[Fit], by: Name) -> str:
    test, things = pooled.slopes_differ, "slopes" if pooled.degree == 1 else "curves"
    if test is None:
        return f"The {things} of the groups of {by} cannot be compared with a test."
    between = f"between the {len(own):,} groups of {by}"
    if test.p >= SIGNIFICANT:
        return (
            f"There is no clear evidence that the {things} differ {between} ({n.p_is(test.p)}), "
            "which does not show that they are equal."
        )
    text = (
        f"The {things} differ {between} by more than chance ({n.p_is(test.p)}), so one pooled "
        f"{shape(pooled)} does not describe them all."
    )
    if sum(bool(fit.robust_method) or drifts(fit) for fit in own) > len(own) / 10:
        text += " The test assumes independent rows and an even spread, which some groups lack, "
        text += "so its p-value may be too small."
    return text


def left_out(count: int, lines: Sequence[int]) -> str | None:
    if not count:
        return None
    verb = "was" if count == 1 else "were"
    return (
        f"{n.counted(count, 'row')} {verb} left out for a missing or unreadable value: "
        f"{n.lines(lines, count)}."
    )
