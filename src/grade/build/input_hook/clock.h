/* Where a run has a number for its randomness, the number decides what time() says, and pauses take no time. The day is
   the one that programs see on Linux. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdlib.h>
#include <time.h>

#define DAY_STARTS 1768435200
#define DAY_LASTS 82800
/* After this many readings the program is waiting in a loop, and each takes a millisecond. */
#define PATIENT_READINGS 20000

static const char *randomness(void)
{
    return getenv("ANSWERKEY_RANDOMNESS");
}

static double seconds_passed;

static double read_seconds(void)
{
    static long readings;
    return seconds_passed += ++readings > PATIENT_READINGS ? 1e-3 : 1e-6;
}

static time_t steady_time(time_t *copy)
{
    time_t now = (time_t)(DAY_STARTS + strtoul(randomness(), NULL, 10) % DAY_LASTS) + (time_t)read_seconds();
    if (copy) *copy = now;
    return now;
}

static clock_t steady_clock(void)
{
    return (clock_t)(read_seconds() * CLOCKS_PER_SEC);
}

/* Old compilers for Windows have no timespec, which is laid out like this. */
struct pause {
    time_t seconds;
    long nanoseconds;
};

static int skip_pause(const struct pause *pause, struct pause *rest)
{
    (void)rest;
    seconds_passed += (double)pause->seconds + (double)pause->nanoseconds / 1e9;
    return 0;
}

#ifdef _WIN32
#include "imports.h"

static void WINAPI skip_milliseconds(DWORD milliseconds)
{
    seconds_passed += milliseconds / 1e3;
}

/* MinGW makes sleep and usleep out of Sleep. */
static void steady_the_clock(HMODULE program)
{
    if (!randomness()) return;
    replace_import(program, "time", (void *)steady_time);
    replace_import(program, sizeof(time_t) == 8 ? "_time64" : "_time32", (void *)steady_time);
    replace_import(program, "clock", (void *)steady_clock);
    replace_import(program, "Sleep", (void *)skip_milliseconds);
    replace_import(program, "nanosleep", (void *)skip_pause);
    replace_import(program, sizeof(time_t) == 8 ? "nanosleep64" : "nanosleep32", (void *)skip_pause);
}
#else
#include <dlfcn.h>

#define QUOTED(text) #text
#define SYMBOL(prefix, name) QUOTED(prefix) #name
/* Starts a function that takes the place of the C library's `name`, unless the program has one of that name itself. */
#define REPLACE(type, name, parameters)                                                                  \
    __attribute__((weak)) type answerkey_##name parameters __asm__(SYMBOL(__USER_LABEL_PREFIX__, name)); \
    type answerkey_##name parameters
/* The C library's own function of this name. */
#define TRUE_FUNCTION(name) ((__typeof__(&answerkey_##name))dlsym(RTLD_NEXT, #name))

REPLACE(time_t, time, (time_t *copy))
{
    return randomness() ? steady_time(copy) : TRUE_FUNCTION(time)(copy);
}

REPLACE(clock_t, clock, (void))
{
    return randomness() ? steady_clock() : TRUE_FUNCTION(clock)();
}

REPLACE(int, nanosleep, (const struct pause *pause, struct pause *rest))
{
    return randomness() ? skip_pause(pause, rest) : TRUE_FUNCTION(nanosleep)(pause, rest);
}

REPLACE(unsigned, sleep, (unsigned seconds))
{
    if (!randomness()) return TRUE_FUNCTION(sleep)(seconds);
    seconds_passed += seconds;
    return 0;
}

REPLACE(int, usleep, (unsigned microseconds))
{
    if (!randomness()) return TRUE_FUNCTION(usleep)(microseconds);
    seconds_passed += microseconds / 1e6;
    return 0;
}
#endif
