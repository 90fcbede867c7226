#pragma once

#if defined(_WIN32)
#if defined(ANYFFT_BUILDING)
#define ANYFFT_API __declspec(dllexport)
#else
#define ANYFFT_API __declspec(dllimport)
#endif
#else
#define ANYFFT_API __attribute__((visibility("default")))
#endif
