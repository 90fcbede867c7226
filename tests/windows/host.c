/* Loads, calls and unloads plugin.c's DLL a hundred times, and exits while its workers are awake. */
#include <windows.h>

/* It needs <windows.h> first. */
#include <tlhelp32.h>

#include "require.h"

static HMODULE load_and_call(void) {
  HMODULE plugin = LoadLibraryA("libplugin.dll");
  REQUIRE(plugin != NULL);
  ((void (*)(void))GetProcAddress(plugin, "transform"))();
  return plugin;
}

static int threads(void) {
  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 thread = {.dwSize = sizeof thread};
  int count = 0;
  for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(snapshot);
  return count;
}

/* The C run time's blocks are among these. */
static size_t heap_bytes(void) {
  HANDLE heaps[16];
  size_t bytes = 0;
  for (DWORD i = 0, count = GetProcessHeaps(16, heaps); i < count; ++i) {
    for (PROCESS_HEAP_ENTRY block = {0}; HeapWalk(heaps[i], &block);)
      bytes += (block.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0 ? block.cbData : 0;
  }
  return bytes;
}

static int handles(void) {
  int count = 0;
  DWORD flags = 0;
  for (LONG value = 4; value < 4096; value += 4) count += GetHandleInformation(LongToHandle(value), &flags);
  return count;
}

/* Returns when the workers have ended by themselves. */
static void run_rounds(int count) {
  const int own_threads = threads();
  int most_threads = 0;
  for (int round = 0; round < count; ++round) {
    REQUIRE(FreeLibrary(load_and_call()) && GetModuleHandleA("libplugin.dll") == NULL);
    const int now = threads();
    if (now > most_threads) most_threads = now;
  }
  REQUIRE(most_threads > own_threads || GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) == 1);
  while (threads() > own_threads) Sleep(50);
}

int main(void) {
  run_rounds(3);
  const size_t bytes_before = heap_bytes();
  const int handles_before = handles();
  run_rounds(100);
  const size_t bytes_after = heap_bytes();
  const int handles_after = handles();
  printf("Heap: %zu bytes, then %zu. Handles: %d, then %d.\n", bytes_before, bytes_after, handles_before,
         handles_after);
  REQUIRE(bytes_after < bytes_before + 100 && handles_after <= handles_before); /* Not a byte in a round. */
  load_and_call();
  return 0;
}
