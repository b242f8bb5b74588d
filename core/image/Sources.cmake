target_sources(vitrine_core PRIVATE image/InputGeometry.cpp image/Preprocess.cpp image/Resample.cpp)
