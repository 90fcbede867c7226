#pragma once

// ANYFFT_API marks what a shared library exports, and ANYFFT_VISIBLE a class that is thrown between two.
// Calls into a DLL need no dllimport, and without it the same headers serve a program that links the objects.
#if defined(_WIN32)
#if defined(ANYFFT_BUILDING)
#define ANYFFT_API __declspec(dllexport)
#else
#define ANYFFT_API
#endif
#define ANYFFT_VISIBLE
#else
#define ANYFFT_API __attribute__((visibility("default")))
#define ANYFFT_VISIBLE ANYFFT_API
#endif
