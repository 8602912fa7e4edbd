/* Pauses move the clock on, and take no time. */
#include "steady.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

/* After so many timers in a row that printed nothing, a program that also watches the terminal is waiting for it. */
#define MOST_QUIET_TIMERS 500
/* How long the first thread truly waits for another, when it has said how long it would. */
#define SHORT_WAIT (5 * MILLISECOND)

static int quiet_timers;

static int is_first_thread(void) {
    return syscall(SYS_gettid) == syscall(SYS_getpid);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *length, struct timespec *rest) {
    if (steady_is_jvm()) return syscall(SYS_clock_nanosleep, clock, flags, length, rest) ? errno : 0;
    steady_skip(nanoseconds_of(length) - (flags & TIMER_ABSTIME ? steady_now(clock) : 0));
    return 0;
}

int nanosleep(const struct timespec *length, struct timespec *rest) {
    return clock_nanosleep(CLOCK_MONOTONIC, 0, length, rest) ? -1 : 0;
}

int thrd_sleep(const struct timespec *length, struct timespec *rest) {
    return nanosleep(length, rest);
}

int usleep(useconds_t length) {
    struct timespec time = timespec_of(length * INT64_C(1000));
    return nanosleep(&time, NULL);
}

unsigned sleep(unsigned length) {
    return nanosleep(&(struct timespec){length, 0}, NULL) ? length : 0;
}

/* Here these two do nothing, and an animation would start a shell for each of its frames. */
int system(const char *command) {
    REAL(system);
    if (command && (strcmp(command, "clear") == 0 || strcmp(command, "cls") == 0)) return 0;
    return real ? real(command) : -1;
}

/* A sleep of no length still notices an interruption. */
void JVM_SleepNanos(void *env, void *class, int64_t length) {
    REAL(JVM_SleepNanos);
    steady_skip(length);
    if (real) real(env, class, 0);
}

/* Java 21 alone gives this one nanoseconds, and nobody sleeps for a million milliseconds. */
void JVM_Sleep(void *env, void *class, int64_t length) {
    REAL(JVM_Sleep);
    steady_skip(length < MILLISECOND ? length * MILLISECOND : length);
    if (real) real(env, class, 0);
}

ssize_t write(int file, const void *buffer, size_t length) {
    REAL(write);
    if (file > 0 && quiet_timers && isatty(file)) quiet_timers = 0;
    return real ? real(file, buffer, length) : syscall(SYS_write, file, buffer, length);
}

/* Event loops pause by waiting for files. This gives the milliseconds to wait in truth: none, or for ever. */
static int true_timeout(int watches_the_terminal) {
    return watches_the_terminal && quiet_timers >= MOST_QUIET_TIMERS ? -1 : 0;
}

static int is_skipped(int64_t wanted) {
    return wanted > 0 && !steady_is_jvm() && is_first_thread();
}

static int after_waiting(int ready, int64_t wanted, int was_skipped) {
    if (ready == 0) {
        steady_skip(wanted);
        quiet_timers += was_skipped;
    }
    return ready;
}

/* Set while an event loop listens to the terminal. */
static int listens;
static int last_loop = -1;

int epoll_create1(int flags) {
    return last_loop = syscall(SYS_epoll_create1, flags);
}

int epoll_create(int size) {
    (void)size;
    return epoll_create1(0);
}

int epoll_ctl(int loop, int action, int file, struct epoll_event *event) {
    if (is_first_thread() && isatty(file)) listens = action != EPOLL_CTL_DEL && event->events & EPOLLIN;
    return syscall(SYS_epoll_ctl, loop, action, file, event);
}

int epoll_pwait(int loop, struct epoll_event *events, int most, int timeout, const sigset_t *mask) {
    int64_t wanted = timeout * MILLISECOND;
    int skips = is_skipped(wanted);
    int ready = syscall(SYS_epoll_pwait, loop, events, most, skips ? true_timeout(listens) : timeout, mask, 8);
    return after_waiting(ready, wanted, skips);
}

int epoll_wait(int loop, struct epoll_event *events, int most, int timeout) {
    return epoll_pwait(loop, events, most, timeout, NULL);
}

int poll(struct pollfd *files, nfds_t count, int timeout) {
    int64_t wanted = timeout * MILLISECOND;
    int skips = is_skipped(wanted), watches = 0, has_loop = 0;
    for (nfds_t at = 0; skips && at < count; at++) {
        has_loop |= files[at].fd == last_loop;
        watches |= files[at].fd == 0 || (files[at].fd == last_loop && listens);
    }
    /* Between processes a timeout is a deadline, and no pause. */
    skips = skips && (watches || has_loop || count < 2);
    timeout = skips ? true_timeout(watches) : timeout;
    struct timespec length = timespec_of(timeout * MILLISECOND);
    int ready = syscall(SYS_ppoll, files, count, timeout < 0 ? NULL : &length, NULL, 8);
    return after_waiting(ready, wanted, skips);
}

int select(int count, fd_set *reading, fd_set *writing, fd_set *errors, struct timeval *timeout) {
    int64_t wanted = timeout ? nanoseconds_of(&(struct timespec){timeout->tv_sec, timeout->tv_usec * 1000}) : -1;
    int watches = count > 0 && reading && FD_ISSET(0, reading);
    int skips = is_skipped(wanted) || (wanted > 0 && count == 0 && !steady_is_jvm());
    int64_t truly = skips ? true_timeout(watches) : wanted;
    struct timespec length = timespec_of(truly);
    int ready = syscall(SYS_pselect6, count, reading, writing, errors, truly < 0 ? NULL : &length, NULL);
    return after_waiting(ready, wanted, skips);
}

/* The kernel takes deadlines by the true clock. This gives the true one, and how long the wait seems. */
static struct timespec true_deadline(clockid_t clock, const struct timespec *deadline, int64_t *seems) {
    int64_t now = steady_true_time(clock);
    *seems = nanoseconds_of(deadline) - (steady_is_jvm() ? now - MILLISECOND : steady_now(clock));
    if (steady_is_jvm()) return *deadline;
    return timespec_of(now + (*seems < 0 ? 0 : *seems > SHORT_WAIT && is_first_thread() ? SHORT_WAIT : *seems));
}

/* A condition does not say which clock it keeps, but only the calendar counts this high. */
static clockid_t clock_of(const struct timespec *deadline) {
    return deadline->tv_sec > 1000000000 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

static int after_deadline(int result, int error, int64_t seems) {
    if (error == ETIMEDOUT) steady_skip(seems);
    return result;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *lock, const struct timespec *deadline) {
    /* Without its version, glibc may give one that is twenty years old. */
    static __typeof__(&pthread_cond_timedwait) current;
    if (!current && dlvsym) current = (__typeof__(current))dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
    REAL(pthread_cond_timedwait);
    int64_t seems;
    struct timespec until = true_deadline(clock_of(deadline), deadline, &seems);
    int result = current ? current(condition, lock, &until) : real ? real(condition, lock, &until) : ETIMEDOUT;
    return after_deadline(result, result, seems);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, const struct timespec *deadline) {
    REAL(pthread_cond_clockwait);
    int64_t seems;
    struct timespec until = true_deadline(clock, deadline, &seems);
    int result = real ? real(condition, lock, clock, &until) : ETIMEDOUT;
    return after_deadline(result, result, seems);
}

int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline) {
    REAL(sem_clockwait);
    int64_t seems;
    struct timespec until = true_deadline(clock, deadline, &seems);
    int result = real ? real(semaphore, clock, &until) : (errno = ETIMEDOUT, -1);
    return after_deadline(result, result ? errno : 0, seems);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    REAL(sem_timedwait);
    int64_t seems;
    struct timespec until = true_deadline(CLOCK_REALTIME, deadline, &seems);
    int result = real ? real(semaphore, &until) : (errno = ETIMEDOUT, -1);
    return after_deadline(result, result ? errno : 0, seems);
}
