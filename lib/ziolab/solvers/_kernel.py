"""The simulator's compiled loop.

All compiled functions stay in this file, and its constants too: numba's cache does not notice an
edit made in another. Arrays are indexed with unsigned numbers, which spares a test for negative
indices at every access.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_PAGE_BYTES = 4096
_QUEUE_SLOTS = 1 << 14  # above the most threads allowed; an open load's excess waits outside
_MASK = _QUEUE_SLOTS - 1
_U = np.uint64
_NOT_THINKING = (1 << 63) - 1  # sorts after the key of any time


def _compiled(**options: Any) -> Callable[[Any], Any]:
    """Compile a function, and keep the result on disk if there is anywhere to write it."""

    def compile_function(function: Any) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # A read-only installation with no home folder, as in a container.
            return njit(**options)(function)

    return compile_function


@_compiled(inline="always")
def _mix(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state and 64 random bits, by Steele, Lea and Flood's SplitMix64."""
    state += _U(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> _U(30))) * _U(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> _U(27))) * _U(0x94D049BB133111EB)
    return state, bits ^ (bits >> _U(31))


@_compiled(inline="always")
def _below(bits: np.uint64, count: int) -> np.uint64:
    """An index below `count`, from the upper 32 bits."""
    return ((bits >> _U(32)) * _U(count)) >> _U(32)


@_compiled(inline="always")
def _key(time_bits: int, thread: int) -> int:
    """A time's bits, which sort as the time does, with the thread in place of the last few."""
    return (time_bits & ~_MASK) | thread


@_compiled(inline="always")
def _enter(tree: Integers, thread: int, key: int) -> None:
    """Set one leaf of a tournament tree, and replay its matches up to the root at index 1.

    Unlike a heap's, this walk has a fixed length and no branch for the processor to guess wrong.
    """
    node = _U(len(tree) // 2 + thread)
    tree[node] = key
    while node > _U(1):
        key = min(key, tree[node ^ _U(1)])
        node >>= _U(1)
        tree[node] = key


@_compiled(error_model="numpy")
def run_writer(
    is_open: bool,
    thinks_us: Floats,
    think_factors: Floats,
    sizes_bytes: Integers,
    jitter_bytes: int,
    busy_quantiles_us: Floats,
    in_rounds: bool,
    rewrite_apart: bool,
    group_commit: bool,
    buffer_bytes: float,
    drain_us_per_byte: float,
    cache_queueing: float,
    warm_up: int,
    commits: int,
    seeds: NDArray[np.uint64],
    writes: Floats,
) -> tuple[float, int, float, float, float, float, int]:
    """Count writes by size into `writes`, and return totals from the end of the warm-up.

    They are elapsed time, commits, their waits, waits for buffer room, idle time, time stalled by
    the cache, and new bytes. An open load is one thread that does not wait for its commits.
    """
    threads, max_pages = len(thinks_us), len(busy_quantiles_us) - 1
    load_state, write_state = seeds[0], seeds[1]
    due_us = np.zeros(threads)
    due_bits = due_us.view(np.int64)
    tree = np.full(2 << int(np.ceil(np.log2(threads))), _NOT_THINKING)
    turn, last_turn = np.zeros(threads, np.uint64), _U(sizes_bytes.shape[1] - 1)
    for thread in range(threads):
        load_state, bits = _mix(load_state)
        due_us[thread] = thinks_us[thread] * think_factors[_below(bits, len(think_factors))]
        _enter(tree, thread, _key(due_bits[thread], thread))

    # Waiting commits, oldest first: whose, since when, and the log position that frees each.
    waiter = np.zeros(_QUEUE_SLOTS, np.int64)
    since_us = np.zeros(_QUEUE_SLOTS)
    safe_at = np.zeros(_QUEUE_SLOTS, np.int64)
    served = arrived = logged = written = goal = 0
    first_blocked = end_blocked = 0
    now_us = waited_us = blocked_us = idle_us = stalled_us = 0.0
    first_served, first_us, first_written = -1, 0.0, 0

    while first_served < 0 or served - first_served < commits:
        if first_served < 0 and served >= warm_up:
            first_served, first_us, first_written = served, now_us, written
            waited_us = blocked_us = idle_us = stalled_us = 0.0
            writes[:] = 0
        if served == arrived:
            next_us = max(due_us[_U(tree[1] & _MASK)], now_us)
            idle_us += next_us - now_us
            now_us = next_us

        while tree[1] != _NOT_THINKING and arrived - served < _QUEUE_SLOTS:
            thread = tree[1] & _MASK
            who, slot = _U(thread), _U(arrived & _MASK)
            if due_us[who] > now_us:
                break
            logged += sizes_bytes[who, turn[who]]
            turn[who] = _U(0) if turn[who] == last_turn else turn[who] + _U(1)
            if jitter_bytes:
                load_state, bits = _mix(load_state)
                logged += np.int64(_below(bits, 2 * jitter_bytes + 1)) - jitter_bytes
            waiter[slot], since_us[slot], safe_at[slot] = thread, due_us[who], logged
            arrived += 1
            if is_open:
                load_state, bits = _mix(load_state)
                due_us[0] += thinks_us[0] * think_factors[_below(bits, len(think_factors))]
            else:
                _enter(tree, thread, _NOT_THINKING)

        # The newest commits may not fit in the buffer. Each one's clock starts again when it does.
        room_until = written + buffer_bytes
        while first_blocked < end_blocked and safe_at[_U(first_blocked & _MASK)] <= room_until:
            blocked_us += now_us - since_us[_U(first_blocked & _MASK)]
            since_us[_U(first_blocked & _MASK)] = now_us
            first_blocked += 1
        end_blocked = arrived
        if logged <= room_until:
            first_blocked = arrived
        while first_blocked < arrived and safe_at[_U(first_blocked & _MASK)] <= room_until:
            first_blocked += 1

        if goal == written or not in_rounds:
            goal = logged if group_commit else safe_at[_U(served & _MASK)]
        first_page = written // _PAGE_BYTES
        pages = min((goal + _PAGE_BYTES - 1) // _PAGE_BYTES - first_page, max_pages)
        if rewrite_apart and written % _PAGE_BYTES:
            pages = 1
        write_state, bits = _mix(write_state)
        now_us += busy_quantiles_us[_U(pages), _below(bits, busy_quantiles_us.shape[1])]
        writes[_U(pages)] += 1
        new_bytes = min(goal, (first_page + pages) * _PAGE_BYTES) - written
        if cache_queueing:
            # The load so far leaves out this write, so it is always below the ceiling.
            drained_us = written * drain_us_per_byte
            odds = drained_us / (now_us - drained_us + new_bytes * drain_us_per_byte + 1e-9)
            queued_us = cache_queueing * odds * new_bytes * drain_us_per_byte
            stalled_us += queued_us
            now_us += queued_us
        written += new_bytes
        if written * drain_us_per_byte > now_us:
            stalled_us += written * drain_us_per_byte - now_us
            now_us = written * drain_us_per_byte

        while served < arrived and safe_at[_U(served & _MASK)] <= written:
            slot = _U(served & _MASK)
            waited_us += now_us - since_us[slot]
            served += 1
            if not is_open:
                load_state, bits = _mix(load_state)
                factor = think_factors[_below(bits, len(think_factors))]
                thread = waiter[slot]
                due_us[_U(thread)] = now_us + thinks_us[_U(thread)] * factor
                _enter(tree, thread, _key(due_bits[_U(thread)], thread))

    elapsed_us, new_bytes = now_us - first_us, written - first_written
    return elapsed_us, served - first_served, waited_us, blocked_us, idle_us, stalled_us, new_bytes
