"""The keys of a scenario, their limits, and the message for each way of breaking them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from ziolab.paths.requests import MAX_STRIPES
from ziolab.scenario.ambiguity import doubts_of
from ziolab.scenario.equipment import is_file_name, load_equipment
from ziolab.scenario.spelling import plain_number, plain_word, shown, unknown_key
from ziolab.solvers.log_writer import MAX_THREADS

MAX_KIB = 250_000  # MQ's largest message is 100 MB.
MAX_MS = 3_600_000
_MAX_MEMBERS = 32  # Of one Db2 data sharing group.

_Word = BeforeValidator(plain_word)
_Number = Annotated[float, BeforeValidator(plain_number)]
_Count = Annotated[int, BeforeValidator(plain_number)]
_Percent = Annotated[_Number, Field(ge=0, le=100)]
_Duration = Annotated[_Number, Field(ge=0.001, le=MAX_MS)]
_Rate = Annotated[_Number, Field(ge=0.001, le=1e9)]
_Size = Annotated[_Number, Field(ge=0.05, le=MAX_KIB)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Log(_Section):
    product: Annotated[Literal["db2", "mq"], _Word]
    copies: _Count = Field(2, ge=1, le=2)
    archives: _Count = Field(0, ge=0, le=2)
    archive_compression_percent: _Percent = 0
    stripes: _Count = Field(1, ge=1, le=MAX_STRIPES)
    protocol: Annotated[Literal["ccw", "zhpf", "zhyperlink"], _Word] = "zhpf"
    host_to_storage_m: Annotated[_Number, Field(ge=0, le=1e6)] | None = None
    zhyperlink_sync_percent: _Percent | None = None
    members: _Count = Field(1, ge=1, le=_MAX_MEMBERS)
    own_cache: bool = False


class MirrorSettings(_Section):
    mode: Annotated[
        Literal["none", "metro_mirror", "zhyperwrite", "global_mirror", "xrc"], _Word
    ] = "none"
    distance_km: _Number = Field(default=0, ge=0, le=40_000)
    hyperswap: bool | None = None
    round_trips: Annotated[_Count, Field(ge=1, le=4)] | None = None

    @field_validator("hyperswap", "round_trips", mode="before")
    @classmethod
    def _allow_unknown(cls, value: Any) -> Any:
        return None if plain_word(value) == "unknown" else value

    @property
    def is_synchronous(self) -> bool:
        """Whether a write waits for the mirror."""
        return self.mode in ("metro_mirror", "zhyperwrite")

    @property
    def waited_km(self) -> float:
        """The length of fibre that each write waits for."""
        return self.distance_km if self.is_synchronous else 0.0


class Workload(_Section):
    commits_per_s: _Rate | None = None
    threads: Annotated[_Count, Field(ge=1, le=MAX_THREADS)] | None = None
    think_time_ms: Annotated[_Number, Field(ge=0, le=MAX_MS)] | None = None
    log_kib_per_commit: _Size | None = None
    message_kib: (
        Annotated[tuple[_Size, ...], Field(min_length=1, max_length=MAX_THREADS)] | None
    ) = None
    forces_per_commit: _Number = Field(default=1, ge=1, le=100)
    commits: Annotated[_Number, Field(ge=1, le=1e15)] | None = None

    @property
    def is_described(self) -> bool:
        """Whether there is a rate and a size. If not, a report must supply them."""
        return bool(self.log_kib_per_commit or self.message_kib)

    @field_validator("message_kib", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        if value is None:
            return None
        items = value if isinstance(value, list | tuple) else [value]
        if len(items) > 1 and any(isinstance(item, str) and ";" in item for item in items):
            raise ValueError("both commas and semicolons part the sizes: write [1.5, 32]")
        return items[0].split(";") if len(items) == 1 and isinstance(items[0], str) else items

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if self.model_fields_set <= {"forces_per_commit", "commits"}:
            return self
        if self.threads and not (self.commits_per_s or self.is_described):
            return self  # A report can give the size.
        for pair in (("commits_per_s", "threads"), ("log_kib_per_commit", "message_kib")):
            given = [name for name in pair if getattr(self, name) is not None]
            if not given:
                raise ValueError(f"give {pair[0]} or {pair[1]}")
            if len(given) > 1:
                raise ValueError(f"{pair[0]} and {pair[1]} conflict: remove one, or set it to null")
        if self.commits_per_s and self.think_time_ms is not None:
            raise ValueError("think_time_ms goes with threads, not commits_per_s: remove it")
        if self.commits_per_s and len(set(self.message_kib or ())) > 1:
            raise ValueError("commits_per_s takes one message_kib: give the mean size")
        return self


class Measured(_Section):
    commit_wait_ms: _Duration | None = None
    write_time_ms: _Duration | None = None
    pages_per_write: _Rate | None = None
    writes_per_s: _Rate | None = None
    log_mb_per_s: _Rate | None = None
    transaction_ms: _Duration | None = None


class Cpu(_Section):
    ziips: Annotated[_Count, Field(ge=0, le=1000)] | None = None
    ziip_busy_percent: _Percent | None = None
    iip_honor_priority: bool = True
    ziip_target_percent: Annotated[_Number, Field(ge=1, le=100)] | None = None


class Scenario(_Section):
    """A log, its mirror, its workload and what is measured today. It cannot be changed in place.

    >>> from ziolab.scenario import Scenario
    >>> small = Scenario.of({"hardware": "z14-ds8870", "log": {"product": "db2"},
    ...                      "workload": {"commits_per_s": 500, "log_kib_per_commit": 2}})
    >>> small.changed({"log.stripes": 4}).log.stripes
    4
    """

    name: str | None = Field(None, max_length=200)
    hardware: str
    log: Log
    mirror: MirrorSettings = MirrorSettings()
    workload: Workload = Workload()
    measured: Measured = Measured()
    cpu: Cpu = Cpu()
    _doubts: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What may have been misread in the text that this scenario came from."""
        own = load_equipment(self.hardware).own
        in_hardware = (stated.doubt for stated in (own.values.values() if own else ()))
        return (*self._doubts.values(), *filter(None, in_hardware))

    def doubting(self, doubts: Mapping[str, str]) -> Self:
        """A copy with these warnings too. Each is dropped when its key is changed."""
        copy = self.model_copy()
        copy._doubts = {**doubts, **self._doubts}
        return copy

    @field_validator("hardware")
    @classmethod
    def _known(cls, value: str) -> str:
        """A file is kept by its whole path, so that it is found from any folder."""
        equipment = load_equipment(value)
        return str(Path(value).absolute()) if is_file_name(value) else equipment.preset

    @model_validator(mode="after")
    def _messages_are_mq(self) -> Self:
        if self.workload.message_kib and self.log.product != "mq":
            raise ValueError("workload.message_kib is for MQ: give workload.log_kib_per_commit")
        return self

    @classmethod
    def of(cls, sections: Mapping[str, Any], settings: Mapping[str, Any] | None = None) -> Self:
        """Check nested keys, after applying `settings` as `changed` does. Raises ValueError."""
        merged = dict(sections)
        for key, value in (settings or {}).items():
            section, _, name = check_key(key).partition(".")
            if not name:
                merged[section] = value
            elif isinstance(merged.get(section) or {}, Mapping):
                merged[section] = {**(merged.get(section) or {}), name: value}
        try:
            scenario = cls.model_validate(_without_nulls(merged))
        except ValidationError as error:
            # A misspelt key also goes missing, and the spelling is the cause.
            first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise ValueError(_message(first)) from None
        return scenario.doubting(doubts) if (doubts := doubts_of(merged)) else scenario

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """A copy with other values for some dotted keys. None removes a key or a section."""
        changed = self.of(self.model_dump(exclude_unset=True), settings)
        gone = set(map(check_key, settings))
        kept = {k: text for k, text in self._doubts.items() if not {k, k.split(".")[0]} & gone}
        return changed.doubting(kept) if kept else changed


_SECTIONS: dict[str, type[BaseModel]] = {
    "log": Log,
    "mirror": MirrorSettings,
    "workload": Workload,
    "measured": Measured,
    "cpu": Cpu,
}
KEYS = (
    *Scenario.model_fields,
    *(f"{section}.{name}" for section, model in _SECTIONS.items() for name in model.model_fields),
)


def check_key(key: str) -> str:
    """The usual spelling of a dotted key, or an error that suggests the nearest."""
    plain: str = plain_word(key)
    if plain not in KEYS:
        raise ValueError(unknown_key(plain, KEYS))
    return plain


def _without_nulls(mapping: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A null counts as left out. An unknown key stays, to be reported."""
    return {
        key: _without_nulls(value, f"{key}.") if isinstance(value, Mapping) else value
        for key, value in mapping.items()
        if value is not None or f"{prefix}{key}" not in KEYS
    }


def _message(fault: Mapping[str, Any]) -> str:
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    kind, context = fault["type"], fault.get("ctx", {})
    if kind == "extra_forbidden":
        if key in KEYS:
            return f"{key} needs two lines: write the section, then the key indented below it"
        return unknown_key(key, KEYS) + " If it is a title, start it with #." * ("." not in key)
    if kind == "missing":
        return f"{key} is missing: add it (`ziolab new DIR` copies out examples)"
    if kind == "value_error":
        return f"{key}: {context['error']}" if key else str(context["error"])
    remedies = {
        "greater_than_equal": f"give {context.get('ge', 0):,.10g} or more",
        "less_than_equal": f"the limit is {context.get('le', 0):,.10g}",
        "literal_error": f"choose {context.get('expected')}",
        "model_type": "this is a section, so indent its keys below it",
        "finite": "give a finite number",
        "float": "give a plain number, with no unit",
        "int": "give a whole number",
        "bool": "write true or false",
        "string_type": "give a word",
    }
    remedy = remedies.get(kind) or remedies.get(kind.partition("_")[0]) or fault["msg"].lower()
    return f"{key} cannot be {shown(fault['input'])}: {remedy}"
