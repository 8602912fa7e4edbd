/* What Microsoft's C library has and others lack. A name is supplied only if USES_name is defined, so that a
   program's own function of that name is left alone. It is C of any standard, and C++ too. */
#ifndef ANSWERKEY_MICROSOFT
#define ANSWERKEY_MICROSOFT
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define ANSWERKEY_OWN static __attribute__((unused))

/* The _s forms take a size after each %s, %c and %[. With those left out, they read as the plain forms do. */
ANSWERKEY_OWN int answerkey_scan(FILE *file, const char *text, const char *format, ...)
{
    enum { MOST = 32 };
    void *to[MOST] = {0};
    int count = 0;
    const char *at = format;
    va_list rest;
    va_start(rest, format);
    while (*at && count < MOST) {
        int is_kept;
        if (*at++ != '%') continue;
        is_kept = *at != '*' && *at != '%';
        while (*at && __builtin_strchr("*0123456789hljztL", *at)) at++;
        if (is_kept) to[count++] = va_arg(rest, void *);
        if (is_kept && (*at == 's' || *at == 'c' || *at == '[')) (void)va_arg(rest, unsigned);
        if (*at == '[') {
            at += at[1] == '^' ? 2 : 1;
            if (*at) at++;
            while (*at && *at != ']') at++;
        }
        if (*at) at++;
    }
    va_end(rest);
#define ANSWERKEY_8(n) to[n], to[n + 1], to[n + 2], to[n + 3], to[n + 4], to[n + 5], to[n + 6], to[n + 7]
#define ANSWERKEY_ALL ANSWERKEY_8(0), ANSWERKEY_8(8), ANSWERKEY_8(16), ANSWERKEY_8(24)
    return file ? fscanf(file, format, ANSWERKEY_ALL) : sscanf(text, format, ANSWERKEY_ALL);
}

ANSWERKEY_OWN char *answerkey_reverse(char *text)
{
    size_t low = 0, high = __builtin_strlen(text);
    while (low + 1 < high) {
        char kept = text[low];
        text[low++] = text[--high];
        text[high] = kept;
    }
    return text;
}

ANSWERKEY_OWN char *answerkey_digits(int is_negative, unsigned long long size, char *text, int base)
{
    char *end = text;
    if (base >= 2 && base <= 36) {
        do *end++ = "0123456789abcdefghijklmnopqrstuvwxyz"[size % (unsigned)base];
        while (size /= (unsigned)base);
        if (is_negative) *end++ = '-';
    }
    *end = '\0';
    return answerkey_reverse(text);
}

/* Only base 10 has a sign; any other shows the number's bits. On Windows a long has 32, as an int has. */
ANSWERKEY_OWN char *answerkey_itoa(int number, char *text, int base)
{
    int is_negative = number < 0 && base == 10;
    return answerkey_digits(is_negative, is_negative ? 0u - (unsigned)number : (unsigned)number, text, base);
}

ANSWERKEY_OWN char *answerkey_i64toa(long long number, char *text, int base)
{
    int is_negative = number < 0 && base == 10;
    unsigned long long bits = (unsigned long long)number;
    return answerkey_digits(is_negative, is_negative ? 0 - bits : bits, text, base);
}

ANSWERKEY_OWN char *answerkey_recase(char *text, char from, char to)
{
    char *at;
    for (at = text; *at; at++) {
        if (*at >= from && *at < from + 26) *at = (char)(*at - from + to);
    }
    return text;
}

ANSWERKEY_OWN char *answerkey_gets(char *text, size_t size)
{
    size_t length = 0;
    int next = getchar();
    if (next == EOF) return NULL;
    for (; next != EOF && next != '\n'; next = getchar()) {
        if (length + 1 >= size) __builtin_abort();
        text[length++] = (char)next;
    }
    text[length] = '\0';
    return text;
}

/* Puts at most `most` characters at `start`. Microsoft's functions end a program whose text does not fit. */
ANSWERKEY_OWN int answerkey_put(char *text, size_t size, size_t start, const char *more, size_t most)
{
    for (; *more && most; most--) {
        if (start + 1 >= size) __builtin_abort();
        text[start++] = *more++;
    }
    text[start] = '\0';
    return 0;
}

#define ANSWERKEY_ANY ((size_t)-1)

/* C++ also has each of these without the size, which it takes from the array. */
#ifdef __cplusplus
#define ANSWERKEY_SIZED(type, name, body, ...)                                                                    \
    ANSWERKEY_OWN type name(char *text, size_t size, ##__VA_ARGS__) { body; }                                     \
    template <size_t size> static type name(char (&text)[size], ##__VA_ARGS__) { body; }
#else
#define ANSWERKEY_SIZED(type, name, body, ...) ANSWERKEY_OWN type name(char *text, size_t size, ##__VA_ARGS__) { body; }
#endif

/* The last 0 stands for a size that was left out. */
#ifdef USES_scanf_s
#define scanf_s(...) answerkey_scan(stdin, NULL, __VA_ARGS__, 0)
#endif
#ifdef USES_fscanf_s
#define fscanf_s(file, ...) answerkey_scan(file, NULL, __VA_ARGS__, 0)
#endif
#ifdef USES_sscanf_s
#define sscanf_s(text, ...) answerkey_scan(NULL, text, __VA_ARGS__, 0)
#endif
#ifdef USES_printf_s
#define printf_s printf
#endif
#ifdef USES_fprintf_s
#define fprintf_s fprintf
#endif
#ifdef USES_sprintf_s
ANSWERKEY_SIZED(int, sprintf_s, va_list rest; int length; va_start(rest, format);
                length = vsnprintf(text, size, format, rest); va_end(rest);
                if ((size_t)length >= size) __builtin_abort(); return length, const char *format, ...)
#endif
#ifdef USES__snprintf
#define _snprintf snprintf
#endif
#ifdef USES_gets
#define gets(text) answerkey_gets(text, ANSWERKEY_ANY)
#endif
#ifdef USES_gets_s
ANSWERKEY_SIZED(char *, gets_s, return answerkey_gets(text, size))
#endif
#ifdef USES_strcpy_s
ANSWERKEY_SIZED(int, strcpy_s, return answerkey_put(text, size, 0, more, ANSWERKEY_ANY), const char *more)
#endif
#ifdef USES_strncpy_s
ANSWERKEY_SIZED(int, strncpy_s, return answerkey_put(text, size, 0, more, most == ANSWERKEY_ANY ? size - 1 : most),
                const char *more, size_t most)
#endif
#ifdef USES__TRUNCATE
#define _TRUNCATE ANSWERKEY_ANY
#endif
#ifdef USES_strcat_s
ANSWERKEY_SIZED(int, strcat_s, return answerkey_put(text, size, __builtin_strlen(text), more, ANSWERKEY_ANY),
                const char *more)
#endif
#ifdef USES_strtok_s
#define strtok_s strtok_r
#endif
#ifdef USES_strnlen_s
#define strnlen_s strnlen
#endif
#ifdef USES_fopen_s
#define fopen_s(file, name, mode) ((*(file) = fopen(name, mode)) ? 0 : 2)
#endif
#ifdef USES_itoa
#define itoa answerkey_itoa
#endif
#ifdef USES__itoa
#define _itoa answerkey_itoa
#endif
#ifdef USES_ltoa
#define ltoa answerkey_itoa
#endif
#ifdef USES__ltoa
#define _ltoa answerkey_itoa
#endif
#ifdef USES_ultoa
#define ultoa(number, text, base) answerkey_digits(0, (unsigned)(number), text, base)
#endif
#ifdef USES__ultoa
#define _ultoa(number, text, base) answerkey_digits(0, (unsigned)(number), text, base)
#endif
#ifdef USES_lltoa
#define lltoa answerkey_i64toa
#endif
#ifdef USES__i64toa
#define _i64toa answerkey_i64toa
#endif
#ifdef USES__itoa_s
ANSWERKEY_OWN int _itoa_s(int number, char *text, size_t size, int base)
{
    char digits[34];
    return answerkey_put(text, size, 0, answerkey_itoa(number, digits, base), ANSWERKEY_ANY);
}
#ifdef __cplusplus
template <size_t size> static int _itoa_s(int number, char (&text)[size], int base)
{
    return _itoa_s(number, text, size, base);
}
#endif
#endif
#ifdef USES_strrev
#define strrev answerkey_reverse
#endif
#ifdef USES__strrev
#define _strrev answerkey_reverse
#endif
#ifdef USES_strupr
#define strupr(text) answerkey_recase(text, 'a', 'A')
#endif
#ifdef USES__strupr
#define _strupr(text) answerkey_recase(text, 'a', 'A')
#endif
#ifdef USES_strlwr
#define strlwr(text) answerkey_recase(text, 'A', 'a')
#endif
#ifdef USES__strlwr
#define _strlwr(text) answerkey_recase(text, 'A', 'a')
#endif
#ifdef USES_stricmp
#define stricmp __builtin_strcasecmp
#endif
#ifdef USES__stricmp
#define _stricmp __builtin_strcasecmp
#endif
#ifdef USES_strcmpi
#define strcmpi __builtin_strcasecmp
#endif
#ifdef USES__strcmpi
#define _strcmpi __builtin_strcasecmp
#endif
#ifdef USES__strdup
#define _strdup __builtin_strdup
#endif
#ifdef USES__countof
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#endif
#if !defined(__cplusplus)
#ifdef USES_min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifdef USES_max
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
#endif
#ifdef USES___int64
#define __int64 long long
#endif
#ifdef USES___int32
#define __int32 int
#endif
#ifdef USES___int16
#define __int16 short
#endif
#ifdef USES___int8
#define __int8 char
#endif
#ifdef USES___cdecl
#define __cdecl
#endif
#ifdef USES_errno_t
#define errno_t int
#endif
#ifdef USES__tmain
#define _tmain main
#endif
#ifdef USES__TCHAR
#define _TCHAR char
#endif

/* The console. A key is asked for here only to hold the window open; a program that looks at the key is not built. */
#ifdef USES_getch
#define getch() ((void)0)
#endif
#ifdef USES__getch
#define _getch() ((void)0)
#endif
#ifdef USES_getche
#define getche() ((void)0)
#endif
#ifdef USES__getche
#define _getche() ((void)0)
#endif
#ifdef USES_clrscr
#define clrscr() ((void)0)
#endif
#ifdef USES_SetConsoleOutputCP
#define SetConsoleOutputCP(page) ((void)0)
#endif
#ifdef USES_SetConsoleCP
#define SetConsoleCP(page) ((void)0)
#endif
#ifdef USES_Sleep
#include <poll.h>
#define Sleep(milliseconds) ((void)poll(NULL, 0, (int)(milliseconds)))
#endif

#endif
