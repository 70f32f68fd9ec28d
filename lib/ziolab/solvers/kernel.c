// The simulator's loop: commits arrive and queue, and one writer takes them to the disk.
//
// `make kernel` builds this file to kernel.wasm, which runs unchanged in Python and in a browser.
// It calls no library and allocates nothing. The caller lays out a Run and its arrays in the
// module's memory, and then calls `advance` until it returns true.
// The structures that the caller sees are repeated, field for field, in kernel.py.

#include <stdbool.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name))) name
#define INLINE static inline __attribute__((always_inline))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

enum {
    PAGE_BYTES = 4096,
    // There are more slots than the most threads allowed. An open load's excess waits outside.
    QUEUE_SLOTS = 1 << 14,
    // Waits are counted in 256 bins to each doubling, for 48 doublings from SHORTEST_US.
    BIN_BITS = 8,
    WAIT_BINS = 48 << BIN_BITS,
    SIGNPOSTS = 1024,
};
static const double SHORTEST_US = 0x1p-8;
static const int64_t NOT_THINKING = INT64_MAX;  // It sorts after the key of any time.

// Threads that think and commit. An open load is one thread that does not wait for its commits.
typedef struct {
    int32_t is_open, threads, turns, factor_count, jitter_bytes;
    const double *thinks_us;      // The mean of each thread.
    const double *think_factors;  // Equally likely multiples of that mean.
    const int64_t *sizes_bytes;   // A row for each thread, and a column for each of its turns.
} Load;

// The writer. `LogWriter`, in log_writer.py, explains each setting.
typedef struct {
    int32_t max_pages, in_rounds, rewrite_apart, group_commit, columns;
    const double *busy_us;        // Row n holds the times that a write of n pages can take.
    const double *chances_up_to;  // Their running total of chances, or null if all are alike.
    const int16_t *signposts;     // For each row, where evenly spaced totals of chance are passed.
    double buffer_bytes, drain_us_per_byte, cache_queueing;
} Writer;

// What has happened since the end of the warm-up.
typedef struct {
    int64_t commits, new_bytes;
    double elapsed_us, waited_us, blocked_us, idle_us, stalled_us;
} Totals;

typedef struct {
    int32_t thread, write;
    double arrival_us, buffer_wait_us, wait_us, end_us;
} TracedCommit;

typedef struct {
    double start_us, end_us;
    int32_t pages, commits;
} TracedWrite;

typedef struct {
    Load load;
    Writer writer;
    int64_t warm_up, commits;
    uint64_t load_seed, write_seed;
    Totals totals;
    double *writes_by_pages;
    int64_t *commits_by_wait, *writes_by_longest_wait;  // Null if no percentile is wanted.
    // Null if no trace is wanted. Each call of `advance` fills these from their beginnings.
    TracedCommit *traced_commits;
    TracedWrite *traced_writes;
    int32_t new_commits, new_writes;
    int32_t has_started;
} Run;

typedef struct {
    double due_us;  // When it will next commit.
    int32_t turn;
} Thread;

typedef struct {
    double arrival_us, since_us;  // They differ if it had to wait for room in the buffer.
    int64_t safe_at;  // The commit is safe once the log has been written up to this byte.
    int32_t thread;
} Waiter;

// Commits are numbered as they arrive, and bytes by their place in the log.
typedef struct {
    double now_us;
    uint64_t load_random, write_random;
    int64_t arrived, served, first_blocked, end_blocked;
    int64_t logged, written, goal;
    uint32_t leaves;
    bool is_warm;
    double warm_at_us;
    int32_t traced_writes;
    Totals totals;
} State;

static State state;
static Thread threads[QUEUE_SLOTS];
static Waiter queue[QUEUE_SLOTS];
static int64_t tournament[2 * QUEUE_SLOTS];

INLINE Waiter *waiter(int64_t commit) { return &queue[commit & (QUEUE_SLOTS - 1)]; }

// Return 64 random bits, by Steele, Lea and Flood's SplitMix64.
INLINE uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

INLINE uint32_t index_below(uint64_t bits, uint32_t count) { return ((bits >> 32) * count) >> 32; }

INLINE int64_t bits_of(double number) {
    return (union { double number; int64_t bits; }){number}.bits;
}

// A tournament finds the thread that is due first. Each thread is a leaf, each node holds the
// lesser of its two children, and the winner is at index 1. Unlike a heap's, this walk has a fixed
// length, and no branch for the processor to guess wrong.
INLINE void enter(const State *s, int32_t thread, int64_t key) {
    uint32_t node = s->leaves + thread;
    tournament[node] = key;
    while (node > 1) {
        int64_t rival = tournament[node ^ 1];
        key = LESSER(key, rival);
        node >>= 1;
        tournament[node] = key;
    }
}

INLINE void replay_tournament(const State *s) {
    for (uint32_t node = s->leaves - 1; node > 0; node--) {
        tournament[node] = LESSER(tournament[2 * node], tournament[2 * node + 1]);
    }
}

INLINE int32_t first_due(void) { return tournament[1] & (QUEUE_SLOTS - 1); }

INLINE double think_us(State *s, const Load *load, int32_t thread) {
    uint32_t pick = index_below(random_bits(&s->load_random), load->factor_count);
    return load->thinks_us[thread] * load->think_factors[pick];
}

// A time's bits sort as the time does, so the key is those bits with the thread in the last few.
INLINE void start_thinking(State *s, const Load *load, int32_t thread) {
    double due_us = threads[thread].due_us = s->now_us + think_us(s, load, thread);
    tournament[s->leaves + thread] = (bits_of(due_us) & ~(int64_t)(QUEUE_SLOTS - 1)) | thread;
}

// Enter the threads that a write has freed. If they are many, it is quicker to replay every match.
INLINE void enter_freed_threads(const State *s, int64_t first_commit) {
    if (24 * (s->served - first_commit) > s->leaves) {
        replay_tournament(s);
        return;
    }
    for (int64_t commit = first_commit; commit < s->served; commit++) {
        int32_t thread = waiter(commit)->thread;
        enter(s, thread, tournament[s->leaves + thread]);
    }
}

INLINE void idle_until_a_commit(State *s) {
    double next_us = GREATER(threads[first_due()].due_us, s->now_us);
    s->totals.idle_us += next_us - s->now_us;
    s->now_us = next_us;
}

// Append to the log every commit that has fallen due.
INLINE void admit_commits(State *s, const Run *run) {
    const Load copy = run->load, *load = &copy;
    while (tournament[1] != NOT_THINKING && s->arrived - s->served < QUEUE_SLOTS) {
        int32_t number = first_due();
        Thread *thread = &threads[number];
        if (thread->due_us > s->now_us) break;
        s->logged += load->sizes_bytes[number * load->turns + thread->turn];
        thread->turn = thread->turn + 1 == load->turns ? 0 : thread->turn + 1;
        if (load->jitter_bytes) {
            uint32_t choices = 2 * (uint32_t)load->jitter_bytes + 1;
            s->logged += index_below(random_bits(&s->load_random), choices);
            s->logged -= load->jitter_bytes;
        }
        *waiter(s->arrived++) = (Waiter){thread->due_us, thread->due_us, s->logged, number};
        if (load->is_open) {
            thread->due_us += think_us(s, load, number);
        } else {
            enter(s, number, NOT_THINKING);
        }
    }
}

// The newest commits may not fit in the buffer. Each one's clock starts again when it does.
INLINE void make_room(State *s, const Writer *writer) {
    double room_until = s->written + writer->buffer_bytes;
    while (s->first_blocked < s->end_blocked && waiter(s->first_blocked)->safe_at <= room_until) {
        Waiter *freed = waiter(s->first_blocked++);
        s->totals.blocked_us += s->now_us - freed->since_us;
        freed->since_us = s->now_us;
    }
    s->end_blocked = s->arrived;
    if (s->logged <= room_until) s->first_blocked = s->arrived;
    while (s->first_blocked < s->arrived && waiter(s->first_blocked)->safe_at <= room_until) {
        s->first_blocked++;
    }
}

INLINE double draw_busy_us(State *s, const Writer *writer, int32_t pages) {
    uint64_t bits = random_bits(&s->write_random);
    const double *times_us = &writer->busy_us[pages * writer->columns];
    if (!writer->chances_up_to) return times_us[index_below(bits, writer->columns)];

    // Find the first time whose running total of chances exceeds a number from 0 to 1.
    const double *chances_up_to = &writer->chances_up_to[pages * writer->columns];
    double lot = (int64_t)(bits >> 11) * 0x1p-53;
    int32_t column = writer->signposts[pages * SIGNPOSTS + index_below(bits, SIGNPOSTS)];
    while (chances_up_to[column] <= lot) column++;
    return times_us[column];
}

// The write cache delays a write a little as it fills, and stops it if it is full.
INLINE void pass_through_cache(State *s, const Writer *writer, int64_t new_bytes) {
    double byte_us = writer->drain_us_per_byte;
    if (writer->cache_queueing != 0) {
        // The load so far leaves out this write, so it is always below the ceiling.
        double drained_us = s->written * byte_us;
        double odds = drained_us / (s->now_us - drained_us + new_bytes * byte_us + 1e-9);
        double queued_us = writer->cache_queueing * odds * new_bytes * byte_us;
        s->totals.stalled_us += queued_us;
        s->now_us += queued_us;
    }
    double drained_us = (s->written + new_bytes) * byte_us;
    if (drained_us > s->now_us) {
        s->totals.stalled_us += drained_us - s->now_us;
        s->now_us = drained_us;
    }
}

// Make one write, and return the number of pages in it.
INLINE int32_t write_pages(State *s, const Writer *writer) {
    if (s->goal == s->written || !writer->in_rounds) {
        s->goal = writer->group_commit ? s->logged : waiter(s->served)->safe_at;
    }
    int64_t first_page = (uint64_t)s->written / PAGE_BYTES;
    int64_t end_page = (uint64_t)(s->goal + PAGE_BYTES - 1) / PAGE_BYTES;
    int32_t pages = LESSER(end_page - first_page, writer->max_pages);
    if (writer->rewrite_apart && s->written > first_page * PAGE_BYTES) pages = 1;

    s->now_us += draw_busy_us(s, writer, pages);
    int64_t new_bytes = LESSER(s->goal, (first_page + pages) * PAGE_BYTES) - s->written;
    pass_through_cache(s, writer, new_bytes);
    s->written += new_bytes;
    s->totals.new_bytes += new_bytes;
    return pages;
}

// A time's first bits are its power of two and its leading digits, so they serve as its bin.
INLINE uint32_t bin_of(double wait_us) {
    int32_t bin = (bits_of(wait_us) - bits_of(SHORTEST_US)) >> (52 - BIN_BITS);
    return LESSER(GREATER(bin, 0), WAIT_BINS - 1);
}

// Free every commit whose bytes are now safe. The first of them has waited longest.
INLINE void release_commits(State *s, const Run *run) {
    const Load load = run->load;  // A copy stays in registers, since no store can change it.
    int64_t *commits_by_wait = run->commits_by_wait;
    int64_t first = s->served;
    bool is_counted = s->is_warm && commits_by_wait;
    while (s->served < s->arrived && waiter(s->served)->safe_at <= s->written) {
        const Waiter *done = waiter(s->served++);
        double wait_us = s->now_us - done->since_us;
        s->totals.waited_us += wait_us;
        if (is_counted) commits_by_wait[bin_of(wait_us)]++;
        if (!load.is_open) start_thinking(s, &load, done->thread);
    }
    if (!load.is_open) enter_freed_threads(s, first);
    s->totals.commits += s->served - first;
    if (is_counted && s->served > first) {
        run->writes_by_longest_wait[bin_of(s->now_us - waiter(first)->since_us)]++;
    }
}

INLINE void keep_in_trace(State *s, Run *run, double start_us, int32_t pages, int64_t first) {
    for (int64_t commit = first; commit < s->served; commit++) {
        const Waiter *done = waiter(commit);
        run->traced_commits[run->new_commits++] = (TracedCommit){
            .thread = done->thread,
            .write = s->traced_writes,
            .arrival_us = done->arrival_us,
            .buffer_wait_us = done->since_us - done->arrival_us,
            .wait_us = s->now_us - done->since_us,
            .end_us = s->now_us,
        };
    }
    run->traced_writes[run->new_writes++] =
        (TracedWrite){start_us, s->now_us, pages, s->served - first};
    s->traced_writes++;
}

static void start(State *s, Run *run) {
    *s = (State){.load_random = run->load_seed, .write_random = run->write_seed, .leaves = 1};
    while (s->leaves < (uint32_t)run->load.threads) s->leaves *= 2;
    for (uint32_t node = 0; node < 2 * s->leaves; node++) tournament[node] = NOT_THINKING;
    for (int32_t thread = 0; thread < run->load.threads; thread++) {
        threads[thread].turn = 0;
        start_thinking(s, &run->load, thread);
    }
    replay_tournament(s);
    run->has_started = true;
}

uint32_t EXPORT(run_bytes)(void) { return sizeof(Run); }

// Go on for about `steps` writes and commits, and say whether the run has ended. Between two
// calls, the caller can answer Ctrl-C.
bool EXPORT(advance)(Run *run, int32_t steps) {
    State *s = &state;
    if (!run->has_started) start(s, run);
    run->new_commits = run->new_writes = 0;
    bool has_ended = false;
    while (steps > 0 && !has_ended) {
        if (!s->is_warm && s->served >= run->warm_up) {
            s->is_warm = true;
            s->warm_at_us = s->now_us;
            s->totals = (Totals){0};
        }
        int64_t served_before = s->served;
        if (s->served == s->arrived) idle_until_a_commit(s);
        admit_commits(s, run);
        make_room(s, &run->writer);
        double start_us = s->now_us;
        int32_t pages = write_pages(s, &run->writer);
        release_commits(s, run);
        if (s->is_warm) {
            run->writes_by_pages[pages]++;
            if (run->traced_writes) keep_in_trace(s, run, start_us, pages, served_before);
        }
        steps -= 1 + (s->served - served_before);
        has_ended = s->is_warm && s->totals.commits >= run->commits;
    }
    s->totals.elapsed_us = s->now_us - s->warm_at_us;
    run->totals = s->totals;
    return has_ended;
}
