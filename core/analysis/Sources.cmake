target_sources(vitrine_core PRIVATE
    analysis/Attention.cpp
    analysis/ColourMap.cpp
    analysis/Explanation.cpp
    analysis/Faithfulness.cpp
    analysis/HeadFinder.cpp
    analysis/HeadStatistics.cpp
    analysis/HeldReadout.cpp
    analysis/Lens.cpp
    analysis/Matches.cpp
    analysis/ModelStatistics.cpp
    analysis/PackedAttention.cpp
    analysis/PatchMap.cpp
    analysis/RowStatistics.cpp
    analysis/HighNorm.cpp
    analysis/TokenStatistics.cpp
    analysis/Votes.cpp
    analysis/WordMap.cpp)
