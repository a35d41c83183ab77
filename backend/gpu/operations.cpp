#include "backend/gpu/operations.h"

#include <algorithm>
#include <charconv>

#include "backend/gpu/symbols.h"
#include "backend/runtime/operations-inl.h"

namespace dfx::gpu {
namespace {

using asset::Opcode;
using symbols::Listing;
using WordSymbol = symbols::Symbol<std::uint32_t>;
namespace meaning = runtime::HWY_NAMESPACE;

/// The parameters are called a, b, c and so on.
WordSymbol parameter(Listing& listing, int index) {
    return {&listing, listing.add(symbols::type_name<std::uint32_t>, std::string(1, static_cast<char>('a' + index)))};
}

struct Segment {
    Listing& listing;

    symbols::Symbol<float> operator[](runtime::CurveChannel::Row row) const {
        return symbols::as<float>(parameter(listing, 1 + static_cast<int>(row)));
    }
};

template <Opcode candidate = Opcode::AddF>
WordSymbol write_down(Opcode op, Listing& listing) {
    const WordSymbol a = parameter(listing, 0);
    if constexpr (candidate == Opcode::SampleCurve) {
        return symbols::as<std::uint32_t>(meaning::sample_segment(symbols::as<float>(a), Segment{listing}));
    } else {
        if (op != candidate) return write_down<static_cast<Opcode>(static_cast<int>(candidate) + 1)>(op, listing);
        const WordSymbol b = parameter(listing, 1);
        return symbols::as<std::uint32_t>(meaning::apply<candidate>(a, b, parameter(listing, 2)));
    }
}

}  // namespace

std::string glsl_name(Opcode op) {
    if (op == Opcode::SampleCurve) return "sample_segment";
    std::string name = "op_" + std::string(asset::info(op).name);
    std::ranges::replace(name, '.', '_');
    return name;
}

std::string glsl_definition(Opcode op) {
    const int parameters =
        op == Opcode::SampleCurve ? 2 + static_cast<int>(runtime::CurveChannel::Row::C3) : asset::info(op).operands;
    std::string text = "uint " + glsl_name(op) + "(";
    for (int i = 0; i < parameters; ++i) text.append(i > 0 ? ", uint " : "uint ").push_back(static_cast<char>('a' + i));
    Listing listing;
    const WordSymbol result = write_down(op, listing);
    return text + ") {\n" + listing.body(result.number) + "}\n\n";
}

std::string glsl_word(std::uint32_t word) {
    std::array<char, 8> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), word, 16).ptr) + "u";
}

}  // namespace dfx::gpu
