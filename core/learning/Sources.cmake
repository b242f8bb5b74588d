target_sources(vitrine_core PRIVATE
    learning/CrossValidation.cpp learning/Fit.cpp learning/HeadLoss.cpp learning/Minimise.cpp learning/TaughtHead.cpp)
