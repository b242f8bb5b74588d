#pragma once

namespace vitrine {

enum class Activation { Gelu, GeluTanh, QuickGelu, Silu, Relu };

} // namespace vitrine
