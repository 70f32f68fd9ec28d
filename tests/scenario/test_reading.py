import pytest

from ziolab.resources import data_dir
from ziolab.scenario import load_scenario, parse_scenario, parse_settings

TEXT = (data_dir() / "examples" / "db2-mirrored.yml").read_text(encoding="utf-8")
MQ = (data_dir() / "examples" / "mq-dual.yml").read_text(encoding="utf-8")
LAUGHS = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 8)
)


def test_values_arrive_with_their_types_and_defaults():
    scenario = parse_scenario(TEXT)
    assert (scenario.mirror.distance_km, scenario.mirror.hyperswap) == (12, True)
    assert (scenario.log.stripes, scenario.workload.forces_per_commit) == (4, 1)
    mq = parse_scenario(MQ)
    assert (mq.workload.message_kib, mq.mirror.hyperswap) == ((1, 32, 32), None)
    assert parse_scenario(MQ.replace("1, 32, 32", "1; 32; 32")) == mq


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("  ", "\t").replace(": ", ":\t").encode(),
        TEXT.replace(" ", "\xa0").encode(),
        TEXT.upper().encode(),
        TEXT.replace("  copies", "\tcopies").encode(),
        f"```yaml\n{TEXT}```\n".encode(),
        f"\nOur payments system\n=====\n\n{TEXT}".encode(),
        f"---\n{TEXT}...\n".encode(),
        TEXT.replace("2.5", "2,5").replace("0.9", "0,900").encode(),
        TEXT.replace("3000", "3e3").replace(": 12", ": 012").replace("true", "yes").encode(),
        TEXT.replace("metro_mirror", "Metro Mirror").replace("distance_km", "distance-km").encode(),
    ],
    ids=range(13),
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, saved):
    (tmp_path / "site.yml").write_bytes(saved)
    assert load_scenario(tmp_path / "site.yml") == parse_scenario(TEXT)


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("stripes: 4", "strips: 4", "did you mean log.stripes"),
        ("stripes: 4", "strips:", "did you mean log.stripes"),
        ("stripes: 4", "distance_km: 4", "did you mean mirror.distance_km"),
        ("hardware:", "hardwre:", "did you mean hardware"),
        ("stripes: 4", "stripes: 4\n  Stripes: 2", "line 7: the key 'stripes' is repeated"),
        ("stripes: 4", "stripes: 17", "log.stripes cannot be '17': the limit is 16"),
        ("stripes: 4", "stripes: 2.5", "whole number"),
        ("stripes: 4", " stripes: 4", "line 6"),
        ("stripes: 4", "stripes: \x07", "line 6: there is a control character"),
        ("stripes: 4", "stripes: !!python/name:len", "line 6: YAML tags"),
        (": 12", ": -12", "mirror.distance_km cannot be '-12': give 0 or more"),
        (": 12", ": nan", "mirror.distance_km cannot be 'nan': give a finite"),
        (": 12", ": .inf", "mirror.distance_km cannot be"),
        (": 12", ": 12 km", "with no unit"),
        ("3000", "3,000", "workload.commits_per_s: the comma in 3,000 is ambiguous"),
        ("3000", "3000\n  threads: 5", "commits_per_s and threads conflict"),
        ("3000", "3000\n  think_time_ms: 5", "goes with threads"),
        ("commits_per_s: 3000", "threads: 10001", "the limit is 10,000"),
        ("commits_per_s: 3000", "", "give commits_per_s or threads"),
        ("log_kib_per_commit", "message_kib", "is for MQ"),
        ("product: db2", "", "log.product is missing"),
        ("true", "maybe", "true or false"),
        ("z14-ds8880", "z17", "choose from z196-ds8800"),
        ("cpu:", "cpu.ziips: 2\ncpu:", "needs two lines"),
        ("cpu:", "---\ncpu:", "single document"),
        ("4.0", "[" * 5000, "nesting is limited"),
        ("4.0", "&loop [*loop]", "remove the aliases"),
        ("cpu:", f"{LAUGHS}cpu:", "remove the aliases"),
        ("4.0", f"[&a 1{', *a' * 101}]", "100 aliases"),
        (TEXT, "# nothing yet\n", "not a scenario"),
        (TEXT, "- a\n- b\n", "not a scenario"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_input_names_the_key_or_line(old, new, words):
    with pytest.raises(ValueError, match=words):
        parse_scenario(TEXT.replace(old, new))


@pytest.mark.parametrize(
    "content, words",
    [(b"", "empty"), (b"\0\1\2", "binary"), (b"#" * 250_001, "limit")],
    ids=range(3),
)
def test_unreadable_files(tmp_path, content, words):
    (tmp_path / "site.yml").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        load_scenario(tmp_path / "site.yml")


def test_settings_add_replace_and_remove():
    settings = ["Workload.Threads=null", "workload.commits_per_s=1e3", "workload.message_kib=4"]
    scenario = parse_scenario(MQ, parse_settings([*settings, "cpu={ziips: 2}"]))
    work = scenario.workload
    assert (work.threads, work.commits_per_s, work.message_kib) == (None, 1000, (4,))
    assert scenario.cpu.ziips == 2


@pytest.mark.parametrize(
    "settings, words",
    [
        (["log.stripes"], "KEY=VALUE"),
        (["stripes=2"], "did you mean log.stripes"),
        (["log.stripes=1", "log.stripes=2"], "set twice"),
        (["log.stripes=[1"], "the value of log.stripes"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(ValueError, match=words):
        parse_settings(settings)


@pytest.mark.parametrize(
    "line, message",
    [
        ('name: "\\U99999999"', "single quotes"),
        ('name: "\\U00999999"', "single quotes"),
        ("Site: Leeds", "start it with #"),
    ],
)
def test_a_title_that_yaml_misreads_has_a_remedy(line, message):
    with pytest.raises(ValueError, match=message):
        parse_scenario(f"{line}\nhardware: z14-ds8870\n")
