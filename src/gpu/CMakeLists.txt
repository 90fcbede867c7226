target_sources(anyfft_objects PRIVATE
  cost.cpp launches.cpp pass.cpp route.cpp schedule.cpp stages.cpp tables.cpp tiling.cpp work.cpp)
