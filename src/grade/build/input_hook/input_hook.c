/* The hook for C and C++, which is linked into the program. It is C of any standard, and C++ too.
   On Windows it also announces reads: before main, it takes the place of a few functions that are imported. */
#include "clock.h"

#ifdef _WIN32
#include <stdio.h>

#define END_OF_INPUT 4

static const char *read_mark;
static int is_within_line;
static BOOL(WINAPI *true_read)(HANDLE, void *, DWORD, DWORD *, OVERLAPPED *);
static int (*true_system)(const char *);
static int (*true_flush)(FILE *);

/* Shows the prompt and prints the read mark, each time that standard input needs a new line. */
static BOOL WINAPI announced_read(HANDLE file, void *buffer, DWORD most, DWORD *count, OVERLAPPED *overlapped)
{
    const char *typed = (const char *)buffer;
    DWORD written;
    if (file != GetStdHandle(STD_INPUT_HANDLE) || !count) return true_read(file, buffer, most, count, overlapped);
    if (!is_within_line) {
        fflush(stdout);
        fflush(stderr);
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), read_mark, (DWORD)strlen(read_mark), &written, NULL);
    }
    if (!true_read(file, buffer, most, count, overlapped)) return FALSE;
    if (*count == 1 && typed[0] == END_OF_INPUT) *count = 0;
    is_within_line = *count > 0 && typed[*count - 1] != '\n';
    return TRUE;
}

/* At a terminal, what was printed before a crash would have been seen. */
static LONG WINAPI flush_before_crash(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_STACK_OVERFLOW) fflush(stdout);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* A command such as `pause` would print, and take some of the input. */
static int system_without_console_commands(const char *command)
{
    const char *name = getenv("ANSWERKEY_CONSOLE_COMMANDS");
    while (command && name && *name) {
        size_t length = strcspn(name, " ");
        if (strcspn(command, " >") == length && !_strnicmp(command, name, length)) return 0;
        name += length + (name[length] == ' ');
    }
    return true_system(command);
}

/* To flush standard input would throw away lines that a person had not typed yet. */
static int flush_only_output(FILE *file)
{
    return file == stdin ? 0 : true_flush(file);
}

__attribute__((constructor(101))) static void install_hook(void)
{
    HMODULE program = GetModuleHandleA(NULL);
    true_system = (int (*)(const char *))replace_import(program, "system", (void *)system_without_console_commands);
    true_flush = (int (*)(FILE *))replace_import(program, "fflush", (void *)flush_only_output);
    steady_the_clock(program);
    read_mark = getenv("ANSWERKEY_READ_MARK");
    if (read_mark) {
        true_read = ReadFile;
        replace_import(GetModuleHandleA("msvcrt.dll"), "ReadFile", (void *)announced_read);
        replace_import(GetModuleHandleA("ucrtbase.dll"), "ReadFile", (void *)announced_read);
        AddVectoredExceptionHandler(0, flush_before_crash);
    }
}
#endif
