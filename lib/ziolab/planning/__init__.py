"""This package applies the model to your own system.

`predict` runs one scenario, `plan` weighs the options for it, and `sweep` runs a grid around it.
`capacity` plans for the peak of each log in a day of reports, and `trial` checks a prediction
against the reports from after a change.
"""

from ziolab.planning.advice.weighing import Option
from ziolab.planning.capacities import Capacity, LogCapacity, capacity
from ziolab.planning.eligibility import Eligibility
from ziolab.planning.plans import Plan, plan
from ziolab.planning.predictions import Prediction, predict
from ziolab.planning.sweeps import sweep
from ziolab.planning.trials import Trial, trial
from ziolab.planning.views.plans import comparison

__all__ = [
    "Capacity",
    "Eligibility",
    "LogCapacity",
    "Option",
    "Plan",
    "Prediction",
    "Trial",
    "capacity",
    "comparison",
    "plan",
    "predict",
    "sweep",
    "trial",
]
