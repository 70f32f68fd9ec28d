from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.validation.ablations import ablation_table


def test_without_each_mechanism_its_checks_or_its_own_fit_are_much_further_out():
    for name, row in ablation_table().iterrows():
        checks_fail = row["error_without"] > 2 * row["error_with"]
        assert checks_fail or row["fit_error_without"] > 1.5 * row["fit_error_with"], name


def test_the_ablated_models_were_fitted_again():
    notes = side_fits.stored()
    assert set(notes["ablations"]) == set(side_fits.ABLATED)
    for values in notes["ablations"].values():
        moved = [abs(values[name] / usual - 1) for name, usual in notes["fit"]["values"].items()]
        assert max(moved) > 0.1
