"""List the published tests that the joint fit runs. Each is described in its own module."""

from collections.abc import Iterable

from ziolab.experiments import (
    db2_striping,
    db2_zhyperlink_2019,
    db2_zhyperlink_2021,
    mq_zhyperwrite,
    sas_zhpf,
)
from ziolab.experiments.outside_db2 import DB2_SETUPS
from ziolab.experiments.outside_mq import MQ_SETUPS
from ziolab.experiments.setups import Description, Setup
from ziolab.experiments.symbols import workload_priors
from ziolab.inference import Priors

#: What the publications leave unsaid about their workloads, as their chapters assume it.
WORKLOAD_PRIORS = Priors(
    [
        *workload_priors(db2_zhyperlink_2019.STUDY, db2_zhyperlink_2019.WORKLOAD_PARAMETERS),
        *workload_priors(db2_zhyperlink_2021.STUDY, db2_zhyperlink_2021.WORKLOAD_PARAMETERS),
    ]
)


def joint_setups(keys: Iterable[str]) -> list[Setup]:
    """List every set-up. Of the bars of charts, which are slow, only those in `keys` are run."""
    return [
        *mq_zhyperwrite.bar_setups(keys),
        sas_zhpf.JOINT_SETUP,
        db2_striping.JOINT_SETUP,
        db2_zhyperlink_2019.JOINT_SETUP,
        db2_zhyperlink_2021.JOINT_SETUP,
        *MQ_SETUPS,
        *DB2_SETUPS,
    ]


def describe_charts(keys: Iterable[str]) -> list[Description]:
    """Describe the figures of whole charts, which are too many to list in `data/joint`."""
    return mq_zhyperwrite.describe_bars(keys)
