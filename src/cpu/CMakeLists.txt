set(kernels kernels/column.cpp kernels/direct.cpp kernels/first.cpp kernels/sweep.cpp)
target_sources(anyfft_objects PRIVATE
  ${kernels} kernels/kernels.cpp
  lines/convolution.cpp lines/factored.cpp lines/four_step.cpp lines/line.cpp lines/mixed_radix.cpp lines/real.cpp
  columns.cpp copies.cpp cost.cpp engine.cpp line_planner.cpp memory.cpp planner.cpp recipe.cpp stages.cpp
  threads.cpp)

# The butterflies are written as products and sums, for the compiler to fuse. Nothing is reassociated.
set_source_files_properties(${kernels} TARGET_DIRECTORY anyfft_objects PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
