#include "tests/fuzz/ModelFolder.h"

// The input's first line names a config, a preprocessor config or a shard index among the fixtures. The rest is its
// text.

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    namespace fs = std::filesystem;
    static const auto folders = [] {
        std::map<std::string, vitrine::fuzz::ModelFolder> all;
        for (const auto& entry : fs::recursive_directory_iterator(VITRINE_FIXTURES "/models"))
            if (const fs::path file = entry.path().lexically_relative(VITRINE_FIXTURES); file.extension() == ".json")
                all.try_emplace(file.generic_string(), file);
        return all;
    }();

    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::string name(input.substr(0, input.find('\n')));
    if (const auto found = folders.find(name); found != folders.end()) {
        found->second.write(input.substr(name.size()));
        found->second.load();
    }
    return 0;
}
