target_sources(vitrine_core PRIVATE base/Error.cpp base/Memory.cpp base/Parallel.cpp)
