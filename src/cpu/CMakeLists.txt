set(kernels column direct first operations pointwise real real_to_real rows sweep)
list(TRANSFORM kernels REPLACE .+ kernels/\\0.cpp)
target_sources(anyfft_objects PRIVATE
  ${kernels} kernels/kernels.cpp
  lines/convolution.cpp lines/factored.cpp lines/four_step.cpp lines/fused.cpp lines/line.cpp lines/matrix.cpp
  lines/mixed_radix.cpp lines/real.cpp lines/real_factored.cpp lines/real_radix.cpp lines/shared.cpp lines/turns.cpp
  stages/columns.cpp stages/lanes.cpp stages/lines.cpp stages/stage.cpp stages/through_output.cpp
  operations/magnitude.cpp operations/merged.cpp operations/moves.cpp operations/multiply.cpp operations/operation.cpp
  operations/window.cpp
  jobs/engine.cpp jobs/lines_sweep.cpp jobs/overlap_add.cpp jobs/plan_sweeps.cpp jobs/port.cpp jobs/sweep.cpp
  arithmetic.cpp columns.cpp copies.cpp cost.cpp engine.cpp fusion.cpp lane_planner.cpp lane_side.cpp limits.cpp
  line_planner.cpp memory.cpp nest.cpp planner.cpp recipe.cpp threads.cpp)

# The butterflies are written as products and sums, for the compiler to fuse. Nothing is reassociated.
set_source_files_properties(${kernels} TARGET_DIRECTORY anyfft_objects PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# Left to itself, GCC spills the kernels' many row pointers to vector registers, which the butterflies need, and to mask
# registers, whose moves take the butterflies' ports. It would also add strides up, where an address can scale one.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86.64|amd64|AMD64)")
  set_property(SOURCE ${kernels} TARGET_DIRECTORY anyfft_objects APPEND PROPERTY COMPILE_OPTIONS
    -mtune-ctrl=^inter_unit_moves_from_vec,^inter_unit_moves_to_vec
    -ffixed-k0 -ffixed-k3 -ffixed-k4 -ffixed-k5 -ffixed-k6 -ffixed-k7 -fno-tree-slsr)
endif()

# Without this, a cache line that is about to be written would be fetched as one to read.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86.64|amd64|AMD64)")
  target_compile_options(anyfft_objects PRIVATE -mprfchw)
endif()

# The loops of loads and stores branch on what does not change within them. At -O3 the compiler takes that out.
if(NOT ANYFFT_SANITIZE)
  set_property(SOURCE kernels/operations.cpp TARGET_DIRECTORY anyfft_objects APPEND PROPERTY COMPILE_OPTIONS -O3)
endif()

# Inline checks of every unrolled access would take many minutes to compile. Here AddressSanitizer checks the
# same accesses through calls, and the stack, whose arrays only become registers, is left alone. operations.cpp
# and sweep.cpp, which have the index arithmetic, are small enough for every check.
if(ANYFFT_SANITIZE MATCHES "address" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(REMOVE_ITEM kernels kernels/operations.cpp kernels/sweep.cpp)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY anyfft_objects APPEND PROPERTY COMPILE_OPTIONS
    --param=asan-instrumentation-with-call-threshold=0 --param=asan-stack=0 -fno-sanitize-address-use-after-scope
    -fno-sanitize=undefined -g0)
endif()

# A sanitized build is for running here, so it leaves out the kernels that this machine cannot run.
if(ANYFFT_SANITIZE AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT CMAKE_CROSSCOMPILING)
  include(CheckSourceRuns)
  check_source_runs(CXX "int main() { return !__builtin_cpu_supports(\"avx512f\"); }" ANYFFT_HOST_HAS_AVX512)
  if(NOT ANYFFT_HOST_HAS_AVX512)
    set_property(SOURCE ${kernels} kernels/operations.cpp kernels/sweep.cpp kernels/kernels.cpp
      TARGET_DIRECTORY anyfft_objects APPEND PROPERTY COMPILE_DEFINITIONS HWY_BROKEN_TARGETS=HWY_AVX3)
  endif()
endif()

# ThreadSanitizer is for the code around the kernels. One instruction set of those, unchecked, keeps its build short.
if(ANYFFT_SANITIZE STREQUAL "thread")
  set_property(SOURCE ${kernels} TARGET_DIRECTORY anyfft_objects APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread -O1 -g0)
  set_property(SOURCE ${kernels} kernels/kernels.cpp TARGET_DIRECTORY anyfft_objects
    PROPERTY COMPILE_DEFINITIONS "HWY_BROKEN_TARGETS=(HWY_AVX3|HWY_AVX2)")
endif()
