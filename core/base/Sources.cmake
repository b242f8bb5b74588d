target_sources(vitrine_core PRIVATE base/Error.cpp base/Parallel.cpp)
