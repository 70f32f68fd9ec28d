"""Fit the time that each protocol costs a channel to the SAS paper's two load tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, product

from ziolab.experiments import sas_zhpf as sas
from ziolab.experiments.setups import StudyModel
from ziolab.hardware import Channel
from ziolab.inference import (
    Fit,
    Parameter,
    Prior,
    Priors,
    Values,
    calibrate,
    central_values,
    refine,
)
from ziolab.inference.fitting import calibrate_with_priors

Physics = StudyModel[sas.LoadRun | sas.JobRun]

# No held-out figure depends on the delays, and each refit of them solves many networks.
_DELAY_DRAWS = 16
# A page's own parameters must not buy a better rate by spoiling the processor's times.
_TIMES_WEIGHT = 10


def processor_us(calibration: Values) -> dict[str, float]:
    """Return the channel processor's time for one read in each load test.

    By the utilisation law, this is the processor's utilisation divided by the rate of reads.
    """
    return {
        run: 1e4 * calibration[f"{run}.channel-util"] / calibration[f"{run}.ops-rate"]
        for run, _, _ in _load_runs()
    }


def channel_costs(calibration: Values) -> dict[str, Channel]:
    """Fit the costs of "ccw" and "zhpf" with 27K blocks. This is quick, as it makes no draws."""
    modelled = partial(_modelled_processor_us, sas.library_model)
    values = refine(modelled, processor_us(calibration), sas.COSTS, central_values(sas.PARAMETERS))
    return {protocol: sas.channel(values, protocol) for protocol in sas.PROTOCOLS}


def fit(
    calibration: Values,
    model: Physics = sas.library_model,
    priors: Sequence[Prior] = (),
    *,
    costs: Sequence[Parameter] = sas.COSTS,
    draws: int = 64,
) -> Fit:
    """Fit the channel's costs to its processor times, and then the delays to the other results.

    The first step fits four costs to four times, which leaves no residual from which to estimate
    the model's error. That error therefore comes from the second step, which fits rates and
    response times. Any parameters that a page adds are fitted in that second step. They may stand
    in for a cost, so the costs are then fitted with them, and again for each of their draws.
    """
    parameters, times_us = [*costs, *sas.ASSUMPTIONS], processor_us(calibration)
    start = central_values([*parameters, *sas.DELAYS]) | Priors(priors).medians
    best = refine(partial(_modelled_processor_us, model), times_us, parameters, start)
    observed = {k: v for k, v in calibration.items() if k.endswith((".ops-rate", ".response"))}
    if priors:
        observed |= _weighted(times_us)

    def second_step(values: Values) -> dict[str, float]:
        figures = load_figures(model, {**best, **values})
        return figures | _weighted(processor_us(figures))

    searched = [*sas.DELAYS, *(replace(cost, value=best[cost.name]) for cost in costs if priors)]
    delays = calibrate_with_priors(
        second_step, observed, searched, priors, draws=min(draws, _DELAY_DRAWS)
    )
    channels = calibrate(
        lambda values: _modelled_processor_us(model, {**delays.values, **values}),
        times_us,
        parameters,
        start=delays.values if priors else None,
        other_starts=delays.draws if priors else (),
        misfit=delays.misfit,
        draws=draws,
    )
    return Fit(
        values={**delays.values, **channels.values},
        draws=[{**other, **draw} for draw, other in zip(channels.draws, cycle(delays.draws))],
        extremes={
            name: [{**delays.values, **end} for end in ends]
            for name, ends in channels.extremes.items()
        },
        misfit=delays.misfit,
    )


def _weighted(times_us: Values) -> dict[str, float]:
    return {run: time_us**_TIMES_WEIGHT for run, time_us in times_us.items()}


def _load_runs() -> Iterator[tuple[str, str, sas.LoadTest]]:
    for (table, test), protocol in product(sas.LOAD_TESTS.items(), sas.PROTOCOLS):
        yield f"sas-zhpf.{table}.{protocol}", protocol, test


def _modelled_processor_us(model: Physics, values: Values) -> dict[str, float]:
    return processor_us(load_figures(model, values))


def load_figures(model: Physics, values: Values) -> dict[str, float]:
    """Return what RMF would report in the load tests, for each channel and for each volume."""
    figures: dict[str, float] = {}
    for run, protocol, load in _load_runs():
        found = model(values, sas.LoadRun(protocol=protocol, load=load))
        rate_per_s = found["reads_per_s"]
        figures |= {
            f"{run}.channel-util": 100 * found["processor_share"],
            f"{run}.read-rate": mb_per_s(load, rate_per_s),
            f"{run}.ops-rate": rate_per_s,
            f"{run}.ops-active": rate_per_s * found["response_us"] / 1e6,
            f"{run}.device-rate": rate_per_s * load.channels / load.volumes,
            f"{run}.response": found["response_us"] / 1000,
        }
    return figures


def mb_per_s(load: sas.LoadTest, reads_per_s: float) -> float:
    return reads_per_s * load.blocks_per_io * load.block_bytes / 1e6
