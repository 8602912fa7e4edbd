/* The system's entropy, and the process's id, as streams that the run's number decides. */
#include "steady.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Above any real process's id, so that a signal to it can reach nobody else. */
#define FIRST_FALSE_ID (1 << 23)
/* The file from which a host reads its orders. */
#define ORDERS 3
/* The clocks use the purposes below these. */
enum { FOR_ID = 8, FOR_ENTROPY };

static uint64_t seed, drawn;
static int is_ready, is_jvm, is_hosted;
static pid_t leader;

/* SplitMix64's finisher. */
static uint64_t mixed(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

/* Each later process of a run must draw other numbers, so they count themselves by growing a file. */
static uint64_t place_in_line(void) {
    const char *folder = getenv("TMPDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/.started", folder ? folder : ".");
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    off_t place = file >= 0 && write(file, "", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0;
    if (file >= 0) close(file);
    return place;
}

/* Other libraries may read the clock before this one's constructor has run. */
__attribute__((constructor)) static void get_ready(void) {
    if (is_ready) return;
    is_ready = 1;
    int before = errno;
    const char *number = getenv("ANSWERKEY_RANDOMNESS");
    for (; number && *number; number++) seed = 10 * seed + (uint64_t)(*number - '0');
    is_jvm = program_invocation_short_name && strcmp(program_invocation_short_name, "java") == 0;
    is_hosted = getenv("ANSWERKEY_HOSTED") != NULL;
    pid_t own = syscall(SYS_getpid);
    leader = getsid(0) == own ? own : 0;
    seed = mixed(mixed(seed) + (leader ? 0 : place_in_line()));
    errno = before;
}

uint64_t steady_number(uint64_t purpose) {
    get_ready();
    return mixed(seed + (purpose + 1) * 0x9E3779B97F4A7C15u);
}

int steady_is_jvm(void) {
    get_ready();
    return is_jvm;
}

static uint64_t draw(void) {
    return steady_number(FOR_ENTROPY + __atomic_fetch_add(&drawn, 1, __ATOMIC_RELAXED));
}

static size_t fill(void *buffer, size_t length) {
    for (size_t at = 0; at < length; at += 8) {
        uint64_t bytes = draw();
        memcpy((char *)buffer + at, &bytes, length - at < 8 ? length - at : 8);
    }
    return length;
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags __attribute__((unused))) {
    return fill(buffer, length);
}

int getentropy(void *buffer, size_t length) {
    fill(buffer, length);
    return 0;
}

uint32_t arc4random(void) {
    return draw();
}

uint32_t arc4random_uniform(uint32_t bound) {
    return bound ? draw() % bound : 0;
}

void arc4random_buf(void *buffer, size_t length) {
    fill(buffer, length);
}

/* C++'s std::random_device, which may ask the processor itself. */
unsigned device_of_gcc(void) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned device_of_gcc(void) {
    return draw();
}

/* Whether `file` is /dev/random or /dev/urandom. */
static int is_entropy(int file) {
    struct stat about;
    int is_device = file > 2 && syscall(SYS_fstat, file, &about) == 0 && S_ISCHR(about.st_mode);
    return is_device && (about.st_rdev == makedev(1, 8) || about.st_rdev == makedev(1, 9));
}

/* An order starts with a run's number. From here on, all is as if this process had been started with it. */
static void take_order(const char *order, const char *end) {
    while (order < end && *order == '\n') order++;
    if (order == end) return;
    for (seed = 0; order < end && *order >= '0' && *order <= '9'; order++) seed = 10 * seed + (uint64_t)(*order - '0');
    seed = mixed(mixed(seed));
    drawn = 0;
    leader = syscall(SYS_getpid);
    /* A forked run closes the line, and may open a file of its own in that place. */
    is_hosted = is_jvm;
    steady_rewind();
}

ssize_t read(int file, void *buffer, size_t length) {
    REAL(read);
    if (is_entropy(file)) return fill(buffer, length);
    ssize_t got = real ? real(file, buffer, length) : syscall(SYS_read, file, buffer, length);
    if (is_hosted && file == ORDERS && got > 0) take_order(buffer, (char *)buffer + got);
    return got;
}

size_t fread(void *buffer, size_t size, size_t count, FILE *stream) {
    if (size && is_entropy(fileno(stream))) return fill(buffer, size * count) / size;
    flockfile(stream);
    size_t got = fread_unlocked(buffer, size, count, stream);
    funlockfile(stream);
    return got;
}

static pid_t false_id(void) {
    return FIRST_FALSE_ID + (pid_t)(steady_number(FOR_ID) % FIRST_FALSE_ID);
}

pid_t getpid(void) {
    pid_t own = syscall(SYS_getpid);
    return !steady_is_jvm() && own == leader ? false_id() : own;
}

int kill(pid_t id, int signal) {
    return syscall(SYS_kill, id == false_id() && leader ? leader : id, signal);
}
