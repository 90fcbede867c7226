// The C API, which is the library's one binary interface. Needs C99 and nothing else.
//
// A struct that starts with `size` may grow in a later release. Start from its _INIT macro, which sets the
// size and the defaults. Every function may be called from any thread.
#pragma once

#include <anyfft/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Errors

typedef int32_t anyfft_status;
enum {
  ANYFFT_OK = 0,
  ANYFFT_INVALID_ARGUMENT = 1,  // Every engine refuses this request.
  ANYFFT_OUT_OF_MEMORY = 2,     // Host or device memory does not hold the tables or the scratch.
  ANYFFT_UNSUPPORTED = 3,       // A valid request that the chosen engine, or this release, cannot serve.
  ANYFFT_UNAVAILABLE = 4,       // The engine's driver, compiler or device is missing.
  ANYFFT_DEVICE_FAILURE = 5     // The device or its driver reported a fault.
};

// These describe the calling thread's last failure, and are valid until its next one. They are never null.
// The message reads "anyfft: <parameter>: <reason>".
ANYFFT_API const char* anyfft_error_message(void);
// What to change, spelled as in the API: "axes[1].length", "out", "engine".
ANYFFT_API const char* anyfft_error_parameter(void);
ANYFFT_API const char* anyfft_error_reason(void);

// For libraries that are built on this one: makes this the calling thread's last failure. Returns `status`.
ANYFFT_API anyfft_status anyfft_set_error(anyfft_status status, const char* parameter, const char* reason);

// Problems: what to transform. A problem is plain data, the same for every engine.

enum { ANYFFT_MAX_RANK = 7 };

typedef int32_t anyfft_precision;
enum { ANYFFT_F32 = 0, ANYFFT_F64 = 1 };

// Forward transforms multiply by exp(-2 pi i jk/n), backward ones by exp(+2 pi i jk/n). Neither divides by n.
typedef int32_t anyfft_kind;
enum {
  ANYFFT_FORWARD = 0,        // Complex to complex.
  ANYFFT_BACKWARD = 1,       // Complex to complex.
  ANYFFT_REAL_FORWARD = 2,   // Real to complex: the last axis, of length n, gives n/2 + 1 bins.
  ANYFFT_REAL_BACKWARD = 3,  // Those bins back to real.
  ANYFFT_REAL_TO_REAL = 4    // Along each axis, what `r2r_kinds` says.
};

// Each turns n reals into n reals, with the scaling that FFTW and SciPy give it.
typedef int32_t anyfft_r2r_kind;
enum {
  ANYFFT_R2HC = 0,  // The forward transform, as the real parts of its bins and then the imaginary, reversed.
  ANYFFT_HC2R = 1,  // The backward transform of bins in that order.
  ANYFFT_DHT = 2,   // Hartley's transform.
  ANYFFT_DCT1 = 3,  // Needs a length of at least 2.
  ANYFFT_DCT2 = 4,
  ANYFFT_DCT3 = 5,
  ANYFFT_DCT4 = 6,
  ANYFFT_DST1 = 7,
  ANYFFT_DST2 = 8,
  ANYFFT_DST3 = 9,
  ANYFFT_DST4 = 10
};

typedef int32_t anyfft_placement;
enum { ANYFFT_OUT_OF_PLACE = 0, ANYFFT_IN_PLACE = 1 };

// How complex numbers lie in memory: as pairs of reals, or in one array for each part.
typedef int32_t anyfft_storage;
enum { ANYFFT_INTERLEAVED = 0, ANYFFT_SPLIT = 1 };

// Strides count the elements of their own side: reals for real data, else complex numbers.
typedef struct anyfft_axis {
  int64_t length, in_stride, out_stride;
} anyfft_axis;

// How each real, or each part of a complex number, is stored. All but the first need ANYFFT_F32, in which
// they are computed. Integers keep their value, and are for input only.
typedef int64_t anyfft_data_type;
enum { ANYFFT_NATIVE = 0, ANYFFT_F16 = 1, ANYFFT_BF16 = 2, ANYFFT_I8 = 3, ANYFFT_I16 = 4 };

// Changes `count` neighbouring `values`, which have the plan's precision. Value j belongs to the element at
// offset + j * stride from the one whose indices are all 0. Many threads may call it at once.
typedef void anyfft_strip_function(void* values, int64_t count, int64_t offset, int64_t stride,
                                   void* user_data);

// What happens to each element on its way from the input, or to the output. All zeros is nothing.
typedef struct anyfft_transfer {
  anyfft_data_type type;
  anyfft_strip_function* function;  // The caller's code for the CPU engine.
  const char* source;  // For a GPU: statements that change `x`, and may use `offset` and `user_data`.
} anyfft_transfer;
#define ANYFFT_TRANSFER_INIT {ANYFFT_NATIVE, NULL, NULL}

// The element with index k on every axis, of `axes` and `batch` alike, is at offset + sum(k * stride).
// The library copies what the pointers point to.
typedef struct anyfft_problem {
  size_t size;
  anyfft_precision precision;
  anyfft_kind kind;
  size_t rank;  // From 1 to ANYFFT_MAX_RANK.
  const anyfft_axis* axes;
  size_t batch_rank;  // Any number.
  const anyfft_axis* batch;
  int64_t in_offset, out_offset;
  anyfft_placement placement;
  anyfft_storage storage;
  double scale;           // Multiplies the result.
  size_t r2r_kind_count;  // For ANYFFT_REAL_TO_REAL: the rank, or 1 if all axes have one kind.
  const anyfft_r2r_kind* r2r_kinds;
  int64_t orthonormal;  // If not 0, the transform is scaled so that it keeps the sum of squares.
  // Null, or how many elements that side has along each of `axes`. The transform takes zeros for the rest of
  // its input, and the rest of its output is dropped.
  const int64_t* in_lengths;
  const int64_t* out_lengths;
  int64_t centred;  // If not 0, bin 0 is at index m/2 of the m along each axis, except a real one.
  anyfft_transfer load, store;
} anyfft_problem;
#define ANYFFT_PROBLEM_INIT \
  {sizeof(anyfft_problem),  \
   ANYFFT_F64,              \
   ANYFFT_FORWARD,          \
   0,                       \
   NULL,                    \
   0,                       \
   NULL,                    \
   0,                       \
   0,                       \
   0,                       \
   0,                       \
   1.0,                     \
   0,                       \
   NULL,                    \
   0,                       \
   NULL,                    \
   NULL,                    \
   0,                       \
   ANYFFT_TRANSFER_INIT,    \
   ANYFFT_TRANSFER_INIT}

// Gives a problem the layout of `count` row-major arrays, one after another, to suit its kind, its
// placement and its in_lengths and out_lengths. `lengths` are slowest first. The problem comes to point into
// `axes`, which needs room for rank + 1 entries. In place, each row of reals that turns into bins is padded
// to 2 * (n/2 + 1) reals.
ANYFFT_API anyfft_status anyfft_dense(anyfft_problem* problem, size_t rank, const int64_t* lengths,
                                      int64_t count, anyfft_axis* axes);

// Fails as every engine would for a bad problem. Making a plan does this too.
ANYFFT_API anyfft_status anyfft_validate(const anyfft_problem* problem);

// Plans: how to run a problem. A plan never changes, and any number of threads may execute one at once.

typedef int32_t anyfft_engine;
enum { ANYFFT_ENGINE_CPU = 0, ANYFFT_ENGINE_CUDA = 1, ANYFFT_ENGINE_SYCL = 2 };

// "cpu", "cuda" or "sycl".
ANYFFT_API const char* anyfft_engine_name(anyfft_engine engine);

typedef struct anyfft_options {
  size_t size;
  anyfft_engine engine;
  int32_t threads;           // CPU: the most threads to use. With 0 the host program's settings decide.
  int32_t device;            // CUDA: the device's ordinal. -1 is the calling thread's current device.
  int32_t external_scratch;  // If not 0, the plan holds no scratch, and every call brings its own.
  void* queue;               // SYCL: the address of a sycl::queue, which the plan copies.
  // SYCL: null, or any address. Plans of one queue that give the same one take turns with one scratch.
  const void* scratch_group;
} anyfft_options;
#define ANYFFT_OPTIONS_INIT {sizeof(anyfft_options), ANYFFT_ENGINE_CPU, 0, -1, 0, NULL, NULL}

typedef struct anyfft_plan anyfft_plan;

// Null options are the defaults. A failure leaves a null pointer in `plan`.
ANYFFT_API anyfft_status anyfft_plan_create(const anyfft_problem* problem, const anyfft_options* options,
                                            anyfft_plan** plan);
// Takes a null pointer too.
ANYFFT_API void anyfft_plan_destroy(anyfft_plan* plan);

// Fills in as much of `problem` as its size says. The pointers in it last as long as the plan.
ANYFFT_API anyfft_status anyfft_plan_problem(const anyfft_plan* plan, anyfft_problem* problem);
// For a null plan, these three give the CPU engine, an empty text and 0.
ANYFFT_API anyfft_engine anyfft_plan_engine(const anyfft_plan* plan);
// The algorithms chosen, for people to read. The wording may change between releases.
ANYFFT_API const char* anyfft_plan_recipe(const anyfft_plan* plan);
// What one call needs: a multiple of 8, often 0.
ANYFFT_API size_t anyfft_plan_scratch_bytes(const anyfft_plan* plan);

// The most scratch that any engine would ask for, on any device that is here. Needs no GPU.
ANYFFT_API anyfft_status anyfft_max_scratch_bytes(const anyfft_problem* problem, int32_t threads,
                                                  size_t* bytes);

// Recent small plans are cached, so that making one again is nearly free. This drops them; plans in use go
// on.
ANYFFT_API void anyfft_clear_plan_cache(void);
// Lets the cache hold a large plan too after it is destroyed: for code that makes a plan in each call.
ANYFFT_API void anyfft_plan_keep(const anyfft_plan* plan);

// Executing. The CPU engine returns when the result is there, the others when the work is in the stream or
// the queue. The input of an out-of-place transform is preserved. In place, `in` and `out` are equal.

// SYCL: orders one call with other work. In C++, <anyfft/sycl.hpp> fills it in.
typedef struct anyfft_submission {
  size_t size;
  size_t dependency_count;
  const void* dependencies;  // An array of the sycl::events that the call waits for.
  void* event;               // Null, or the address of a sycl::event, which is assigned the call's.
  void* detail;              // Null in programs. It is for this release's own libraries.
} anyfft_submission;
#define ANYFFT_SUBMISSION_INIT {sizeof(anyfft_submission), 0, NULL, NULL, NULL}

// What one call may bring. A null pointer brings nothing.
typedef struct anyfft_resources {
  size_t size;
  void* stream;   // CUDA: a cudaStream_t or CUstream. Null is the default stream.
  void* scratch;  // anyfft_plan_scratch_bytes() bytes of the engine's memory, aligned to one real.
  const anyfft_submission* submission;  // SYCL: with null, only the queue orders the call.
  void* user_data;                      // For the caller's load and store code.
} anyfft_resources;
#define ANYFFT_RESOURCES_INIT {sizeof(anyfft_resources), NULL, NULL, NULL, NULL}

ANYFFT_API anyfft_status anyfft_execute(const anyfft_plan* plan, const void* in, void* out,
                                        const anyfft_resources* resources);

// For ANYFFT_SPLIT. A side that is real has a null pointer for its imaginary parts.
ANYFFT_API anyfft_status anyfft_execute_split(const anyfft_plan* plan, const void* in_real,
                                              const void* in_imag, void* out_real, void* out_imag,
                                              const anyfft_resources* resources);

// What an array may hold. One of unknown type has every bit but ANYFFT_HOLDS_SPLIT.
enum {
  ANYFFT_HOLDS_F32 = 1,
  ANYFFT_HOLDS_F64 = 2,
  ANYFFT_HOLDS_REAL = 4,
  ANYFFT_HOLDS_COMPLEX = 8,
  ANYFFT_HOLDS_SPLIT = 16,
  ANYFFT_HOLDS_F16 = 32,
  ANYFFT_HOLDS_BF16 = 64,
  ANYFFT_HOLDS_I8 = 128,
  ANYFFT_HOLDS_I16 = 256
};

typedef struct anyfft_array {
  const void* data;
  const void* imag;  // With ANYFFT_HOLDS_SPLIT.
  uint32_t holds;
} anyfft_array;

// For languages whose arrays have types: refuses an array that does not hold what the plan takes.
// In place, `in` may be a null pointer.
ANYFFT_API anyfft_status anyfft_execute_typed(const anyfft_plan* plan, const anyfft_array* in,
                                              const anyfft_array* out, const anyfft_resources* resources);

// Jobs: convolutions and short-time transforms. Their plans are executed like any other, out of place.

// An array's shape, slowest dimension first. Strides count elements, and null ones are dense and row-major.
typedef struct anyfft_layout {
  size_t rank;
  const int64_t* shape;
  const int64_t* strides;
} anyfft_layout;
#define ANYFFT_LAYOUT_INIT {0, NULL, NULL}

typedef int32_t anyfft_domain;
enum { ANYFFT_REAL = 0, ANYFFT_COMPLEX = 1 };

// Which results to keep along an axis with n samples and m taps.
typedef int32_t anyfft_convolution_mode;
enum {
  ANYFFT_FULL = 0,     // All n + m - 1.
  ANYFFT_SAME = 1,     // n of them, from index (m - 1)/2.
  ANYFFT_VALID = 2,    // The n - m + 1 that every tap contributes to.
  ANYFFT_CAUSAL = 3,   // The first n.
  ANYFFT_CIRCULAR = 4  // The n of a signal that repeats.
};

// A table has a factor for each bin of the signal's forward transform, and needs ANYFFT_CIRCULAR.
typedef int32_t anyfft_filter_form;
enum { ANYFFT_TAPS = 0, ANYFFT_REAL_TABLE = 1, ANYFFT_COMPLEX_TABLE = 2 };

// The last `rank` dimensions of the input and of the filter are convolved. Those before them are a batch, and
// broadcast against each other as in NumPy.
typedef struct anyfft_convolution {
  size_t size;
  anyfft_precision precision;
  anyfft_domain domain;  // Of the input, the taps and the output.
  size_t rank;           // From 1 to 3.
  anyfft_layout in, filter;
  anyfft_layout out;  // With rank 0 it is dense, and anyfft_plan_out_layout() tells its shape.
  anyfft_convolution_mode mode;
  anyfft_filter_form filter_form;
  int64_t correlate;  // If not 0, the filter is reversed and conjugated.
  double scale;
  anyfft_transfer load, store;  // The filter always has the plan's precision.
} anyfft_convolution;
#define ANYFFT_CONVOLUTION_INIT \
  {sizeof(anyfft_convolution),  \
   ANYFFT_F64,                  \
   ANYFFT_REAL,                 \
   1,                           \
   ANYFFT_LAYOUT_INIT,          \
   ANYFFT_LAYOUT_INIT,          \
   ANYFFT_LAYOUT_INIT,          \
   ANYFFT_FULL,                 \
   ANYFFT_TAPS,                 \
   0,                           \
   1.0,                         \
   ANYFFT_TRANSFER_INIT,        \
   ANYFFT_TRANSFER_INIT}

// The plan has no filter yet, so it cannot be executed.
ANYFFT_API anyfft_status anyfft_plan_convolution(const anyfft_convolution* convolution,
                                                 const anyfft_options* options, anyfft_plan** plan);

// What a prepared filter takes, or 0 for a plan that is not a convolution's.
ANYFFT_API size_t anyfft_plan_filter_bytes(const anyfft_plan* plan);

// Prepares a filter, which is in the engine's memory, and makes a further plan that convolves with it. This
// is ordered like a call of anyfft_execute(), after which `filter` is not needed. `memory` is null, or
// anyfft_plan_filter_bytes() of the engine's memory, aligned to 16 bytes, that outlast the new plan's calls.
ANYFFT_API anyfft_status anyfft_plan_with_filter(const anyfft_plan* plan, const void* filter, void* memory,
                                                 const anyfft_resources* resources, anyfft_plan** result);

// Frame f starts at sample f * hop, or is centred on it, and then what lies beyond the signal is made up.
typedef int32_t anyfft_centring;
enum { ANYFFT_UNCENTRED = 0, ANYFFT_CENTRED_ZEROS = 1, ANYFFT_CENTRED_REFLECT = 2 };

// What a short-time transform writes for a bin z: z, |z| or |z|^2.
typedef int32_t anyfft_spectrum;
enum { ANYFFT_BINS = 0, ANYFFT_MAGNITUDE = 1, ANYFFT_POWER = 2 };

// From signals of shape (..., samples) to spectra of shape (..., frames, bins), or back. A real signal has
// length/2 + 1 bins. With a scale of 1, the inverse undoes the forward transform.
typedef struct anyfft_stft {
  size_t size;
  anyfft_precision precision;
  anyfft_domain domain;  // Of the signal.
  int64_t inverse;
  anyfft_layout in;
  // With rank 0 it is dense, and has the frames that fit the samples, or the samples that the frames span.
  // Give its shape to choose another number of either.
  anyfft_layout out;
  size_t window_length;
  const double* window;  // In the host's memory.
  int64_t hop;
  int64_t length;  // Of each transform, to which zeros fill a frame up. 0 is the window's.
  anyfft_centring centring;
  anyfft_spectrum spectrum;
  double scale;  // Multiplies z, or the inverse's samples.
  anyfft_transfer load, store;
} anyfft_stft;
#define ANYFFT_STFT_INIT \
  {sizeof(anyfft_stft),  \
   ANYFFT_F64,           \
   ANYFFT_REAL,          \
   0,                    \
   ANYFFT_LAYOUT_INIT,   \
   ANYFFT_LAYOUT_INIT,   \
   0,                    \
   NULL,                 \
   0,                    \
   0,                    \
   ANYFFT_UNCENTRED,     \
   ANYFFT_BINS,          \
   1.0,                  \
   ANYFFT_TRANSFER_INIT, \
   ANYFFT_TRANSFER_INIT}

ANYFFT_API anyfft_status anyfft_plan_stft(const anyfft_stft* stft, const anyfft_options* options,
                                          anyfft_plan** plan);

// The shape and the strides of a job's output. The pointers in it last as long as the plan.
ANYFFT_API anyfft_status anyfft_plan_out_layout(const anyfft_plan* plan, anyfft_layout* layout);

// The library and the machine

// As in "0.2.0".
ANYFFT_API const char* anyfft_version(void);

// The texts last until the process ends.
typedef struct anyfft_host {
  size_t size;
  const char* instruction_sets;  // Those that the CPU engine uses, widest first, with spaces between.
  const char* kernel_cache;      // The folder of compiled GPU kernels; empty if there is none.
  size_t memory_bytes;
  size_t threads;  // The most that a plan of the calling thread would use by default.
} anyfft_host;
#define ANYFFT_HOST_INIT {sizeof(anyfft_host), NULL, NULL, 0, 0}

ANYFFT_API anyfft_status anyfft_describe_host(anyfft_host* host);

#ifdef __cplusplus
}
#endif
