// Routines that Fortran calls without bind(C). Every argument comes by reference, and the length of each
// string follows the last one, by value.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

#define ANYFFT_FORTRAN_DECLARE(Result, symbol, ...) \
  extern "C" [[gnu::visibility("default")]] Result symbol(__VA_ARGS__) noexcept

#define ANYFFT_FORTRAN_ALIAS(other, symbol) \
  extern "C" [[gnu::alias(#symbol), gnu::visibility("default")]] decltype(symbol) other

// Begins a definition. Compilers append one underscore to the name, or two if they are told to.
#define ANYFFT_FORTRAN_ROUTINE(Result, name, ...)       \
  ANYFFT_FORTRAN_DECLARE(Result, name##_, __VA_ARGS__); \
  ANYFFT_FORTRAN_ALIAS(name##__, name##_);              \
  Result name##_(__VA_ARGS__) noexcept

// NOLINTEND(bugprone-macro-parentheses)
