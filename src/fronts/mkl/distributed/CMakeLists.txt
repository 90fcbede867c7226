# oneMKL's distributed descriptor is part of libanyfft_mpi.
target_sources(anyfft_mpi PRIVATE descriptor.cpp settings.cpp)
target_link_libraries(anyfft_mpi PRIVATE anyfft_descriptor)
