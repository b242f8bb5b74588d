target_sources(vitrine_core PRIVATE
    analysis/Attention.cpp
    analysis/ColourMap.cpp
    analysis/HeadFinder.cpp
    analysis/HeadStatistics.cpp
    analysis/PatchMap.cpp
    analysis/Scratch.cpp)
