"""A change to a parameter either takes effect or is refused."""

from dataclasses import replace

import pytest

from ziolab.experiments import db2_striping as striping
from ziolab.experiments import db2_zhyperlink_2019 as reads
from ziolab.experiments import db2_zhyperlink_2021 as writes
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments import sas_zhpf as sas
from ziolab.experiments import zhyperlink
from ziolab.inference import central_values
from ziolab.model import Machine, Product, load_fit, load_parameters

MQ, STRIPING, READS, WRITES, SAS = (
    central_values(study.PARAMETERS) for study in (mq, striping, reads, writes, sas)
)


@pytest.mark.parametrize(
    "build, values, typed, meant",
    [
        (mq.machine, MQ, "fixd_us", "fixed_us"),
        (mq.machine, MQ, "ds8870.volume.fixd_us", "ds8870.volume.fixed_us"),
        (mq.product, MQ, "think_ms", "think_us"),
        (mq.report_layout, MQ, "stripe", "stripes"),
        (striping.machine, STRIPING, "overhead", "overhead_us"),
        (striping.product, STRIPING, "host_ms", "host_us"),
        (zhyperlink.machine, WRITES, "sync_write", "sync_write_us"),
        (zhyperlink.product, READS, "writer_ms", "writer_us"),
        (writes.inserting_threads, WRITES, "row_byte", "row_bytes"),
        (lambda values: reads.reads(values, 10), READS, "hit_rate", "hit_ratio"),
        (lambda values: reads.read_bill(values, 10), READS, "mis_us", "miss_us"),
        (reads.break_even_speed, READS, "saved_cpu", "saved_cpu_us"),
        (lambda values: sas.channel(values, "ccw"), SAS, "CCW_io_us", "ccw_io_us"),
    ],
)
def test_a_study_refuses_a_mistyped_name_and_suggests_the_right_one(build, values, typed, meant):
    build(values)
    with pytest.raises(ValueError, match=f"no parameter '{typed}'.*did you mean '{meant}'"):
        build(values | {typed: 999})


@pytest.mark.parametrize(
    "typed",
    ["ds8870.volume.fixd_us", "ds887.volume.fixed_us", "DS8870.fixed_us", "volume.fixed_us"],
)
def test_the_model_refuses_what_looks_like_its_own_name_but_not_a_callers(typed):
    values = {**load_fit().values, "my.work_us": 5, "think_us": 7}
    for build, name in ((Machine.of, "z14-ds8870"), (Product.of, "mq")):
        build(name, values)
        with pytest.raises(ValueError, match=f"no parameter '{typed}'"):
            build(name, values | {typed: 999})


def test_two_values_for_one_parameter_are_refused_unless_they_are_equal():
    with pytest.raises(ValueError, match=r"fixed_us is given as 999, but fixed_us makes it"):
        mq.machine(MQ | {"ds8870.volume.fixed_us": 999})
    assert mq.machine(MQ | {"ds8870.volume.fixed_us": MQ["fixed_us"]}) == mq.machine(MQ)


@pytest.mark.parametrize(
    "study, values, parts",
    [
        (mq, MQ, ("z14", "ds8870", "mq")),
        (striping, STRIPING, ("z196", "ds8800", "db2")),
        (zhyperlink, WRITES, ("z14", "ds8880", "db2")),
        (zhyperlink, zhyperlink.in_symbols(load_fit().values), ("z14", "ds8880", "db2")),
    ],
    ids=["mq", "striping", "zhyperlink", "borrowed"],
)
def test_no_change_that_moves_the_shared_model_is_lost_on_a_study(study, values, parts):
    def shared(values):
        return Machine.of(study.MACHINE, values), Product.of(parts[-1], values)

    def own(values):
        return study.machine(values), study.product(values)

    medians, lost = load_parameters(*parts).medians, []
    for name, median in medians.items():
        change = {name: 0.37 * median}
        try:
            moves_the_study = own(values | change) != own(values)
        except ValueError:
            continue
        lost += [name] * (shared(medians | change) != shared(medians) and not moves_the_study)
    assert lost == []


def test_a_full_name_is_refused_where_only_a_short_one_is_read():
    with pytest.raises(ValueError, match="but sync_read_us makes it"):
        reads.reads(READS | {"ds8880.link.read_us": 999}, 10)
    with pytest.raises(ValueError, match=r"no parameter 'z196\.ccw\.io_us'"):
        sas.channel(SAS | {"z196.ccw.io_us": 999}, "ccw")


def test_a_short_name_changes_a_borrowed_machine():
    borrowed = zhyperlink.in_symbols(load_fit().values)
    before, after = (zhyperlink.machine(borrowed | each) for each in ({}, {"sync_write_us": 99}))
    link = after.storage.sync_link
    assert link.fixed_us + link.page_us == pytest.approx(99)
    assert replace(after.storage, sync_link=before.storage.sync_link) == before.storage


def test_half_of_a_zhpf_write_is_refused():
    with pytest.raises(ValueError, match="give both or neither"):
        zhyperlink.machine({"zhpf_page_us": 12})
