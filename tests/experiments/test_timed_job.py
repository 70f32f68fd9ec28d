import pytest

from ziolab.experiments.timed_job import TimedJob
from ziolab.hardware import Link

COSTS = {"ccw_io_us": 30, "ccw_block_us": 30, "zhpf_io_us": 8, "zhpf_block_us": 2, "byte_share": 0}
# Each I/O takes 30 + 2 x 30 µs of the processor and 20 µs of the link: 110 s in all.
JOB = TimedJob(ios=1e6, elapsed_s=200, blocks_per_io=2, block_bytes=8000, link=Link(800))


@pytest.mark.parametrize(
    ("protocol", "block_bytes", "elapsed_s"),
    [
        ("ccw", 8000, 200),
        ("zhpf", 8000, 90 + 12 + 20),
        ("ccw", 4000, 90 + 150 + 20),
        ("ccw", 32000, 90 + 60 / 2 + 20),  # Half as many I/Os, each of one block.
    ],
)
def test_only_the_time_in_the_channel_changes(protocol, block_bytes, elapsed_s):
    assert JOB.changed_elapsed_s(COSTS, protocol, block_bytes) == pytest.approx(elapsed_s)


def test_the_busier_part_sets_the_number_of_channels():
    needs = {"jobs": 10, "busy_share": 0.4}
    assert JOB.channels_needed(COSTS, "ccw", 8000, **needs) == 12  # 10 x 90 / 200 / 0.4
    assert JOB.channels_needed(COSTS, "zhpf", 8000, **needs) == 5  # 10 x 20 / 122 / 0.4


def test_an_impossible_job_is_refused():
    with pytest.raises(ValueError, match="above 0"):
        TimedJob(ios=0, elapsed_s=1)
