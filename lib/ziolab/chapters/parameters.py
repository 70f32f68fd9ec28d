"""Show the parameters of a fit, and how far each of them moves a result."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import tornado
from ziolab.inference import Fit, Parameter, parameter_table
from ziolab.notebook import show_table

_NOISE = 0.005  # A fit that ends at zero stops just short of it, differently on each machine.


def show_parameters(parameters: Sequence[Parameter], fit: Fit, digits: int = 3) -> None:
    """Show each parameter with its origin, its value and its range."""
    table = parameter_table(parameters, fit)
    units = table["unit"].map(lambda unit: "" if unit in ("", "ratio") else f" ({unit})")
    columns = {
        "Parameter": table["meaning"] + units,
        "Origin": table["origin"] + np.where(table["loose"], ", loosely", ""),
    }
    for heading, name in (("Value", "value"), ("5%", "low"), ("95%", "high")):
        columns[heading] = table[name].where(table[name].abs() >= _NOISE, 0.0)
    caption = "The parameters, and the range of each over the draws behind the intervals"
    show_table(pd.DataFrame(columns), caption, digits=digits)


def assumptions_figure(
    swings: pd.DataFrame, central: float, parameters: Sequence[Parameter], x_label: str
) -> Figure:
    """`ziolab.figures.tornado`, with each assumption named by its meaning."""
    meanings = {parameter.name: parameter.meaning for parameter in parameters}
    return tornado(swings, central, x_label=x_label, labels=meanings)
