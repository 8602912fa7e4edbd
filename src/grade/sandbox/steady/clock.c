/* Clocks that move only when they are read or slept on. Each thread has its own, so that no race decides a reading. */
#include "steady.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* Every run takes place on 15 January 2026, so that a printed date is always the same. */
#define DAY_STARTS (INT64_C(1768435200) * SECOND)
#define DAY_LASTS (INT64_C(82800) * SECOND)
/* A reading takes a microsecond. After this many the program is waiting in a loop, and each takes a millisecond. */
#define PATIENT_READINGS 20000

enum kind { CALENDAR, STOPWATCH, PROCESSOR, KINDS };

static PER_THREAD int64_t skipped, passed[KINDS], readings[KINDS];

static enum kind kind_of(clockid_t clock) {
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI) return CALENDAR;
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0 ? PROCESSOR : STOPWATCH;
}

void steady_skip(int64_t nanoseconds) {
    /* Endless long pauses must not overflow the clock. */
    if (nanoseconds > 0 && skipped < 1000 * DAY_LASTS) skipped += nanoseconds;
}

void steady_rewind(void) {
    static int64_t first_passed[KINDS], first_readings[KINDS];
    static int is_known;
    for (int kind = 0; kind < KINDS; kind++) {
        if (!is_known) first_passed[kind] = passed[kind], first_readings[kind] = readings[kind];
        passed[kind] = first_passed[kind], readings[kind] = first_readings[kind];
    }
    skipped = 0;
    is_known = 1;
}

int64_t steady_true_time(clockid_t clock) {
    REAL(clock_gettime);
    struct timespec now = {0, 0};
    real ? real(clock, &now) : syscall(SYS_clock_gettime, clock, &now);
    return nanoseconds_of(&now);
}

int64_t steady_now(clockid_t clock) {
    enum kind kind = kind_of(clock);
    if (kind == PROCESSOR) return (int64_t)(steady_number(kind) % (50 * MILLISECOND)) + passed[kind];
    return (kind == CALENDAR ? DAY_STARTS : SECOND) + (int64_t)(steady_number(kind) % DAY_LASTS) + passed[kind] + skipped;
}

static int64_t take_reading(clockid_t clock) {
    enum kind kind = kind_of(clock);
    passed[kind] += ++readings[kind] > PATIENT_READINGS ? MILLISECOND : 1000;
    return steady_now(clock);
}

static int64_t read_clock(clockid_t clock) {
    return steady_is_jvm() ? steady_true_time(clock) : take_reading(clock);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    *now = timespec_of(read_clock(clock));
    return 0;
}

int timespec_get(struct timespec *now, int base) {
    *now = timespec_of(read_clock(CLOCK_REALTIME));
    return base;
}

/* The headers disagree about this one's second argument, and promise that its first is never null. */
int time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *now, void *zone) {
    int64_t time = read_clock(CLOCK_REALTIME);
    if (now) *now = (struct timeval){time / SECOND, time % SECOND / 1000};
    if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
    return 0;
}

/* This one never hurries, so a program that seeds from it before each draw is as stuck as it is at home. */
time_t time(time_t *out) {
    passed[CALENDAR] += 1000;
    time_t now = (steady_is_jvm() ? steady_true_time(CLOCK_REALTIME) : steady_now(CLOCK_REALTIME)) / SECOND;
    if (out) *out = now;
    return now;
}

clock_t clock(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC);
}

/* Java's class library finds these by name, and so finds ours first. */
#define JAVA_CALL void *env __attribute__((unused)), void *class __attribute__((unused))

int64_t JVM_NanoTime(JAVA_CALL) {
    return take_reading(CLOCK_MONOTONIC);
}

int64_t JVM_CurrentTimeMillis(JAVA_CALL) {
    return take_reading(CLOCK_REALTIME) / MILLISECOND;
}

int64_t JVM_GetNanoTimeAdjustment(JAVA_CALL, int64_t seconds) {
    return take_reading(CLOCK_REALTIME) - seconds * SECOND;
}
