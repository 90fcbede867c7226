target_sources(anyfft_objects PRIVATE compiler.cpp device.cpp driver.cpp engine.cpp kernel.cpp replays.cpp scratch.cpp)
