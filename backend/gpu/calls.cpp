#include "backend/gpu/calls.h"

#include <algorithm>

namespace dfx::gpu {
namespace {

using runtime::Family;

/// How a function is made of those in shaders/interfaces.glsl. `once` is a statement, and `each` one for each component
/// k of the value that it gives or takes. In them, $ and a letter stand for:
///
///   s  the site          0-9  an argument           c  the first arguments as a cell
///   k  the component     w    the type's width      f  whether its elements are floats
///   r  result k          F    the first result      n  the result after k
///   a  argument k        v    component k of the value, which the last arguments hold
///   R  result w + k      m    column k of the matrix that follows three arguments
struct Recipe {
    Family family;
    std::string_view entry;
    std::string_view once, each;
};

constexpr Recipe recipes[] = {
    {Family::Array, "Length", "$F = t[$s].y;"},
    {Family::Array, "LastIndex", "$F = t[$s].y - 1u;"},
    {Family::Array, "IsValidIndex", "$F = truth($0 < t[$s].y);"},
    {Family::Array, "Get", "", "$r = array_get($s, $0, $w, $k);"},
    {Family::Array, "SetArrayElem", "", "array_set($s, $0, $w, $k, $v);"},
    {Family::Array, "AtomicAdd", "",
     "if ($0 < t[$s].y) $R = combined(adding, $f, $r = array_combine($s, $0, $w, $k, adding, $f, $v), $v);"},
    {Family::Array, "AtomicMin", "",
     "if ($0 < t[$s].y) $R = combined(lowering, $f, $r = array_combine($s, $0, $w, $k, lowering, $f, $v), $v);"},
    {Family::Array, "AtomicMax", "",
     "if ($0 < t[$s].y) $R = combined(raising, $f, $r = array_combine($s, $0, $w, $k, raising, $f, $v), $v);"},

    {Family::Texture, "SampleTexture2D", "", "$r = texture_sample($s, uvec2($0, $1), $k);"},
    {Family::Texture, "LoadTexture2D", "", "$r = texture_load($s, uvec2($0, $1), $k);"},

    {Family::Grid, "GetNumCells", "", "$r = t[$s][$k + 1u];"},
    {Family::Grid, "ExecutionIndexToGridIndex", "", "$r = cell_of_number($s, lane, $w)[$k];"},
    {Family::Grid, "ExecutionIndexToUnit", "", "$r = centre_of_cell($s, float(cell_of_number($s, lane, $w)[$k]), $k);"},
    {Family::Grid, "GetPrevious*Value", "", "$r = grid_get($s, $c, $k);"},
    {Family::Grid, "Set*Value", "", "grid_set($s, $c, $k, $v);"},
    {Family::Grid, "SamplePreviousGrid*Value", "", "$r = grid_sample($s, $c, $w, $k);"},

    {Family::NeighborGrid, "GetNumCells", "", "$r = t[$s][$k + 1u];"},
    {Family::NeighborGrid, "MaxNeighborsPerCell", "$F = t[$s + 1].x;"},
    {Family::NeighborGrid, "SimulationToUnit", "", "$r = transformed($c, $m);"},
    {Family::NeighborGrid, "UnitToSimulation", "", "$r = transformed($c, $m);"},
    {Family::NeighborGrid, "UnitToIndex", "", "$r = index_of_unit($s, $a, $k);"},
    {Family::NeighborGrid, "IndexToUnit", "", "$r = centre_of_cell($s, real($a), $k);"},
    {Family::NeighborGrid, "IndexToLinear", "$F = number_of_cell($s, $c);"},
    {Family::NeighborGrid, "LinearToIndex", "", "$r = cell_of_number($s, $0, 3u)[$k];"},
    {Family::NeighborGrid, "NeighborGridIndexToLinear", "$F = number_of_cell($s, $c) * t[$s + 1].x + $3;"},
    {Family::NeighborGrid, "AddParticle", "$F = add_particle($s, $c, $3);"},
    {Family::NeighborGrid, "GetParticleNeighbor", "$F = neighbor($s, $0);"},
    {Family::NeighborGrid, "GetParticleNeighborCount", "$F = neighbor_count($s, $0);"},

    {Family::Reader, "GetNumParticles", "$F = rows_to_read($s);"},
    {Family::Reader, "GetNumSpawnedParticles", "$F = counter_to_read($s, born);"},
    {Family::Reader, "GetIDAtSpawnIndex", "$F = was_born($s, $0);", "$n = id_of_newborn($s, $F, $0, $k);"},
    {Family::Reader, "GetParticleIndex", "$F = row_of($s, $0, $1);"},
    {Family::Reader, "Get*ByIndex", "$F = can_read($s, $0);", "$n = read_row($s, $F, $0, $k);"},
    {Family::Reader, "Get*ByID", "uint found = row_of($s, $0, $1); $F = can_read($s, found);",
     "$n = read_row($s, $F, found, $k);"},
};

class Expander {
public:
    Expander(const runtime::Function& function, const Recipe& recipe, const CallText& call)
        : type_(function.type),
          call_(call),
          components_(type_.family == Family::Array ? type_.width
                      : call.results.empty()        ? call.arguments.size() - type_.width
                                                    : call.results.size() - (recipe.once.empty() ? 0 : 1)) {
        expand(recipe.once, 0);
        for (std::size_t k = 0; k < components_ && !recipe.each.empty(); ++k) expand(recipe.each, k);
    }

    std::string text;

private:
    void expand(std::string_view form, std::size_t k) {
        if (!text.empty()) text += ' ';
        for (std::size_t i = 0; i < form.size(); ++i)
            text += form[i] == '$' ? field(form[++i], k) : std::string(1, form[i]);
    }

    [[nodiscard]] std::string field(char letter, std::size_t k) const {
        const std::span<const std::string> in = call_.arguments;
        switch (letter) {
            case 's': return call_.site;
            case 'k': return std::to_string(k) + "u";
            case 'w': return std::to_string(type_.width) + "u";
            case 'f': return type_.scalar == fb::Scalar::Float ? "true" : "false";
            case 'c': return "uvec3(" + in[0] + ", " + in[1] + ", " + (type_.width == 3 ? in[2] : "0u") + ")";
            case 'm': return "uvec4(" + in[3 + k] + ", " + in[7 + k] + ", " + in[11 + k] + ", " + in[15 + k] + ")";
            case 'a': return in[k];
            case 'v': return in[in.size() - components_ + k];
            case 'F': return call_.results[0];
            case 'r': return call_.results[k];
            case 'n': return call_.results[k + 1];
            case 'R': return call_.results[type_.width + k];
            default: return in[letter - '0'];
        }
    }

    runtime::InterfaceType type_;
    const CallText& call_;
    std::size_t components_;
};

}  // namespace

std::optional<std::string> glsl_call(const runtime::Function& function, const CallText& call) {
    const Recipe* const recipe = std::ranges::find_if(recipes, [&](const Recipe& each) {
        return each.family == function.type.family && each.entry == function.entry;
    });
    const fb::Scalar scalar = function.type.scalar;
    const bool lacks_atomic = function.entry == "AtomicAdd"
                                  ? scalar != fb::Scalar::Int
                                  : function.entry.starts_with("Atomic") && scalar == fb::Scalar::Bool;
    if (recipe == std::end(recipes) || lacks_atomic) return std::nullopt;
    return Expander(function, *recipe, call).text;
}

}  // namespace dfx::gpu
