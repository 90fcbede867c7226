target_sources(anyfft_objects PRIVATE
  plan/cost.cpp plan/pass.cpp plan/route.cpp plan/schedule.cpp plan/side.cpp plan/sketch.cpp plan/steps.cpp
  plan/tiling.cpp plan/work.cpp run/launches.cpp run/source.cpp run/tables.cpp)
