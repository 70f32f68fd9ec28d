"""Fit the time that each protocol costs a channel to the SAS paper's two load tests."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

from ziolab.experiments import sas_zhpf as sas
from ziolab.hardware import Channel
from ziolab.inference import Fit, Values, calibrate, central_values, refine

# No held-out figure depends on the delays, and each refit of them solves many networks.
_DELAY_DRAWS = 16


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
    start = central_values(sas.PARAMETERS)
    values = refine(_modelled_processor_us, processor_us(calibration), sas.COSTS, start)
    return {protocol: sas.channel(values, protocol) for protocol in sas.PROTOCOLS}


def fit(calibration: Values, *, cost_per_block: bool = True) -> Fit:
    """Fit the channel's costs to its processor times, and then the delays to the other results.

    The first step fits four costs to four times, which leaves no residual from which to estimate
    the model's error. That error therefore comes from the second step, which fits rates and
    response times. With `cost_per_block=False`, a channel program costs the same at any length,
    which shows how much that mechanism matters.
    """
    costs = [
        replace(cost, origin="assumed", value=0, high=0)
        if "block" in cost.name and not cost_per_block
        else cost
        for cost in sas.COSTS
    ]
    parameters, times_us = [*costs, *sas.ASSUMPTIONS], processor_us(calibration)
    best = refine(_modelled_processor_us, times_us, parameters, central_values(parameters))
    observed = {k: v for k, v in calibration.items() if k.endswith((".ops-rate", ".response"))}
    delays = calibrate(
        lambda values: load_figures({**best, **values}), observed, sas.DELAYS, draws=_DELAY_DRAWS
    )
    channels = calibrate(_modelled_processor_us, times_us, parameters, misfit=delays.misfit)
    return Fit(
        values={**channels.values, **delays.values},
        draws=[{**draw, **other} for draw, other in zip(channels.draws, cycle(delays.draws))],
        extremes={
            name: [{**end, **delays.values} for end in ends]
            for name, ends in channels.extremes.items()
        },
        misfit=delays.misfit,
    )


def _load_runs() -> Iterator[tuple[str, str, sas.LoadTest]]:
    for (table, test), protocol in product(sas.LOAD_TESTS.items(), sas.PROTOCOLS):
        yield f"sas-zhpf.{table}.{protocol}", protocol, test


def _modelled_processor_us(values: Values) -> dict[str, float]:
    times_us = {}
    for run, protocol, test in _load_runs():
        costs = sas.channel(values, protocol)
        times_us[run] = costs.per_io_us + costs.per_command_us * test.blocks_per_io
    return times_us


def load_figures(values: Values) -> dict[str, float]:
    """Return what RMF would report in the load tests, for each channel and for each volume."""
    figures: dict[str, float] = {}
    for run, protocol, test in _load_runs():
        result = sas.under_load(values, protocol, test)
        rate_per_s = result.requests_per_s / test.channels
        figures |= {
            f"{run}.channel-util": 100 * result.busy_share["channel processor"],
            f"{run}.read-rate": test.mb_per_s(result),
            f"{run}.ops-rate": rate_per_s,
            f"{run}.ops-active": rate_per_s * result.response_us / 1e6,
            f"{run}.device-rate": result.requests_per_s / test.volumes,
            f"{run}.response": result.response_us / 1000,
        }
    return figures
