target_sources(anyfft_objects PRIVATE
  plan/cost.cpp plan/pass.cpp plan/route.cpp plan/schedule.cpp plan/stages.cpp plan/tiling.cpp plan/work.cpp
  run/launches.cpp run/tables.cpp)
