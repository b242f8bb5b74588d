#include "tests/fuzz/ModelFolder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const vitrine::fuzz::ModelFolder folder("models/formats/pytorch_model.bin");
    folder.write({reinterpret_cast<const char*>(data), size});
    if (folder.readTensors())
        folder.load();
    return 0;
}
