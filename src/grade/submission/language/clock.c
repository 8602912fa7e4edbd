/* time(), moved on by the seconds in ANSWERKEY_CLOCK_SHIFT. */
#include <stdlib.h>
#include <time.h>

__attribute__((weak)) time_t time(time_t *out)
#if defined(__cplusplus) && defined(__THROW)
    __THROW
#endif
{
    const char *shift = getenv("ANSWERKEY_CLOCK_SHIFT");
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec += shift ? strtol(shift, NULL, 10) : 0;
    if (out) {
        *out = now.tv_sec;
    }
    return now.tv_sec;
}
