/* The input hook for C and C++ on Windows. It is linked into the program, and before main it takes the place of a few
   functions that the program and its C library import. It is C of any standard, and C++ too. */
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define END_OF_INPUT 4

static const char *read_mark;
static int is_within_line;
static BOOL(WINAPI *true_read)(HANDLE, void *, DWORD, DWORD *, OVERLAPPED *);
static int (*true_system)(const char *);
static int (*true_flush)(FILE *);

/* Makes `module` call `ours` in place of the function `name`. It returns the true one, if the module imports it. */
static void *replace_import(HMODULE module, const char *name, void *ours)
{
    char *base = (char *)module;
    IMAGE_NT_HEADERS *headers;
    IMAGE_IMPORT_DESCRIPTOR *library;
    if (!module) return NULL;
    headers = (IMAGE_NT_HEADERS *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    library = (IMAGE_IMPORT_DESCRIPTOR *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    for (; library->OriginalFirstThunk; library++) {
        IMAGE_THUNK_DATA *entry = (IMAGE_THUNK_DATA *)(base + library->OriginalFirstThunk);
        void **address = (void **)(base + library->FirstThunk);
        for (; entry->u1.AddressOfData; entry++, address++) {
            void *theirs = *address;
            DWORD protection;
            if (IMAGE_SNAP_BY_ORDINAL(entry->u1.Ordinal)) continue;
            if (strcmp((char *)((IMAGE_IMPORT_BY_NAME *)(base + entry->u1.AddressOfData))->Name, name)) continue;
            if (!VirtualProtect(address, sizeof *address, PAGE_READWRITE, &protection)) return NULL;
            *address = ours;
            VirtualProtect(address, sizeof *address, protection, &protection);
            return theirs;
        }
    }
    return NULL;
}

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

static void WINAPI skipped_pause(DWORD milliseconds)
{
    (void)milliseconds;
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
    if (getenv("ANSWERKEY_RANDOMNESS")) replace_import(program, "Sleep", (void *)skipped_pause);
    read_mark = getenv("ANSWERKEY_READ_MARK");
    if (read_mark) {
        true_read = ReadFile;
        replace_import(GetModuleHandleA("msvcrt.dll"), "ReadFile", (void *)announced_read);
        replace_import(GetModuleHandleA("ucrtbase.dll"), "ReadFile", (void *)announced_read);
        AddVectoredExceptionHandler(0, flush_before_crash);
    }
}
#endif
