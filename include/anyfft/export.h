#pragma once

// ANYFFT_API marks what a shared library exports, and ANYFFT_VISIBLE a class that is thrown between two.
#if defined(_WIN32)
#if defined(ANYFFT_BUILDING)
#define ANYFFT_API __declspec(dllexport)
#else
#define ANYFFT_API __declspec(dllimport)
#endif
#define ANYFFT_VISIBLE
#else
#define ANYFFT_API __attribute__((visibility("default")))
#define ANYFFT_VISIBLE ANYFFT_API
#endif
