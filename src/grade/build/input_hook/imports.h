/* Takes the place of a function that a Windows program or library imports. */
#define WIN32_LEAN_AND_MEAN
#include <string.h>
#include <windows.h>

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
