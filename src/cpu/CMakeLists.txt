target_sources(anyfft_objects PRIVATE engine.cpp)
