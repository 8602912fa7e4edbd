/* A library that is loaded into a graded program, so that one number, ANSWERKEY_RANDOMNESS, decides its clock and
 * its entropy, and so that its pauses take no time. It never touches a generator or its seed: a program that does not
 * seed one plays the same game every time, as it does at home.
 *
 * It is no part of the confinement. A program that avoids it only makes its own results vary. */
#ifndef STEADY_H
#define STEADY_H
#define _GNU_SOURCE

#include <dlfcn.h>
#include <stdint.h>
#include <time.h>

#pragma weak dlsym
#pragma weak dlvsym

#define INTERNAL __attribute__((visibility("hidden")))
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* Declares `real`, the C library's own function of this name, or null. */
#define REAL(name)                 \
    static __typeof__(&name) real; \
    if (!real && dlsym) real = (__typeof__(&name))dlsym(RTLD_NEXT, #name)

/* One well-mixed number for each `purpose`, decided by the run and by which of its processes this is. */
INTERNAL uint64_t steady_number(uint64_t purpose);
/* The JVM's own threads need the true time, so there only what Java code sees is steadied. */
INTERNAL int steady_is_jvm(void);
/* The time on `clock` as this thread sees it, without moving it on; and the true time. */
INTERNAL int64_t steady_now(clockid_t clock);
INTERNAL int64_t steady_true_time(clockid_t clock);
/* Moves this thread's clocks on. */
INTERNAL void steady_skip(int64_t nanoseconds);
/* Puts this thread's clocks back to where they stood when it first called this. */
INTERNAL void steady_rewind(void);

static inline int64_t nanoseconds_of(const struct timespec *time) {
    /* A longer time means "for ever", and must not overflow. */
    return (time->tv_sec < 4000000000 ? time->tv_sec : 4000000000) * SECOND + time->tv_nsec;
}

static inline struct timespec timespec_of(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

#endif
