#include "backend/gpu/run.h"

#include <utility>

namespace dfx::gpu {
namespace {

using runtime::Place;
using Source = Shader::Source;
using IdColumn = ParticleStore::IdColumn;

constexpr Word all = ~Word{0};

/// Writes the table of one run, as shaders/program.glsl and interfaces.glsl take it.
class TableWriter {
public:
    TableWriter(const Run& run, const runtime::Routine& routine, const Shader& shader)
        : run_(run), routine_(routine), bound_(*routine.bound), shader_(shader), table_(shader.table_entries()) {}

    Table write() && {
        // One for each place and component that may be a constant, after the zeros.
        constants_ = queue_.scratch(at::reported_words + 1 + shader_.accesses.size() + 4 * shader_.sites.size());
        std::fill_n(constants_.mapped(), at::reported_words, 0);

        table_.set(0, 0, run_.lane_count);
        table_.set(0, 2, run_.is_of_newborn ? run_.particles.counter(at::first_newborn) : zeros());
        table_.set(1, 0, run_.particles.counter(0));
        table_.set(1, 2, {routine_.kills});
        if (run_.filter != nullptr) write_filter(*run_.filter);
        for (const Shader::Access& access : shader_.accesses) {
            const Place place = bound_.places[access.place];
            access.is_store ? write_store(place, access.entry) : write_load(place, access.entry);
        }
        for (std::size_t i = 0; i < shader_.words.size(); ++i)
            table_.set(shader_.first_word_entry, i, {word(shader_.words[i])});
        for (const Shader::Site& site : shader_.sites) site.import ? write_call(site) : write_curve(site);
        return std::move(table_);
    }

private:
    /// As many as an emitter has counters.
    [[nodiscard]] Pointer zeros() const { return constants_; }

    Pointer constant(Word word) {
        const Pointer place = constants_ + constant_count_++;
        *place.mapped() = word;
        return place;
    }

    [[nodiscard]] Word word(Place place) const {
        if (place.kind == Place::Kind::Alive) return runtime::true_word;
        return place.kind == Place::Kind::Constant ? place.value : instance_.words[place.value];
    }

    [[nodiscard]] Word word(Source source) const {
        if (source.kind == Source::Kind::Place) return word(bound_.places[source.number]);
        return source.kind == Source::Kind::Slot ? bound_.values[source.number] : source.number;
    }

    void write_place(std::size_t entry, Pointer words, Word row_mask, Word lane_mask) {
        table_.set(entry, 0, words);
        table_.set(entry, 2, {row_mask, lane_mask});
    }

    void write_filter(const runtime::Stage::Filter& filter) {
        const runtime::Variable& attribute = *filter.attribute;
        attribute.role == fb::Role::Constant ? write_place(2, constant(attribute.initial[0]), 0, 0)
                                             : write_place(2, run_.particles.column(attribute.offset), all, 0);
        table_.set(
            3, 0,
            {1 + static_cast<Word>(attribute.scalar), static_cast<Word>(filter.low), static_cast<Word>(filter.high)});
    }

    void write_load(Place place, std::size_t entry) {
        const bool is_index = place.kind == Place::Kind::LaneIndex ||
                              place == Place{Place::Kind::Feed, static_cast<Word>(runtime::Feed::Index)};
        if (is_index) return;
        if (place.kind == Place::Kind::Column || place.kind == Place::Kind::Feed) {
            if (!needs(routine_, shader_, place)) return write_place(entry, zeros(), 0, 0);
            return place.kind == Place::Kind::Column
                       ? write_place(entry, run_.particles.column(place.value), all, 0)
                       : write_place(entry, run_.feeds.first + place.value * run_.feeds.stride, 0, all);
        }
        if (place.kind == Place::Kind::State || place.kind == Place::Kind::LaneState) {
            if (place.value == runtime::engine::ExecutionCount) return write_place(entry, run_.lane_count, 0, 0);
            const auto own = std::ranges::find(run_.lane_words, place.value, &Run::LaneWord::state);
            if (own != run_.lane_words.end()) return write_place(entry, own->words, 0, all);
        }
        write_place(entry, constant(word(place)), 0, 0);
    }

    void write_store(Place place, std::size_t entry) {
        if (place.kind == Place::Kind::Column && std::ranges::count(routine_.stored_columns, place.value) > 0)
            write_place(entry, run_.particles.column(place.value), all, 0);
    }

    void write_curve(const Shader::Site& site) {
        using Row = runtime::CurveChannel::Row;
        const runtime::CurveChannel* const curve = effect_.resources.curve(word(site.handle), site.channel);
        if (curve == nullptr) return;
        const auto stride = static_cast<std::size_t>(curve->row(Row::InverseLength) - curve->row(Row::Start));
        const std::span rows(reinterpret_cast<const Word*>(curve->row(Row::Start)),
                             (static_cast<std::size_t>(Row::C3) + 1) * stride);
        table_.set(site.entry, 0, queue_.scratch(rows));
        table_.set(site.entry, 2, {curve->segments(), stride});
    }

    void write_call(const Shader::Site& site) {
        const runtime::Function& function = effect_.functions[bound_.functions[*site.import]];
        const runtime::Interface& target = effect_.interface(word(site.handle));
        if (target.type != function.type) return;
        if (target.type.family == runtime::Family::Reader) {
            write_reader(function, emitter_read(target, run_.site.emitter), site.entry);
        } else if (!run_.interfaces.describe(run_.site, function, target, table_, site.entry)) {
            return;
        }
        table_.set(site.entry, 0, {all});
    }

    void write_reader(const runtime::Function& function, std::uint32_t index, std::size_t entry) {
        if (index == runtime::Interface::no_emitter) {
            table_.set(entry, 2, zeros());
            return table_.set(entry + 1, 0, zeros());
        }
        const ParticleStore& read = run_.particles_of(index);
        const bool is_own = index == run_.site.emitter;
        table_.set(entry, 2, read.counter(is_own && run_.is_of_newborn ? at::older : at::alive));
        table_.set(entry + 1, 0, read.counter(0));
        if (const auto ids = read.layout().id_column) {
            table_.set(entry + 1, 3, {all});
            std::size_t word = 0;
            for (const Pointer column : {read.column(*ids), read.column(*ids + 1), read.column(IdColumn::Rows),
                                         read.column(IdColumn::BornIndices), read.column(IdColumn::BornTags)})
                table_.set(entry + 4, std::exchange(word, word + 2), column);
        }

        const runtime::Variable* const attribute = attribute_read(function, effect_.emitters[index]);
        if (attribute == nullptr) return;
        const bool is_constant = attribute->role == fb::Role::Constant;
        table_.set(entry, 1, {all});
        table_.set(entry + 1, 2, {is_constant ? 0 : all});
        for (std::uint32_t k = 0; k < attribute->width(); ++k) {
            const std::span<const std::uint32_t> saved = run_.site.snapshot_columns;
            const std::size_t place = std::ranges::find(saved, attribute->offset + k) - saved.begin();
            table_.set(entry + 2, 2 * k,
                       is_constant                      ? constant(attribute->initial[k])
                       : is_own && place < saved.size() ? run_.snapshot.first + place * run_.snapshot.stride
                                                        : read.column(attribute->offset + k));
        }
    }

    const Run& run_;
    const runtime::Routine& routine_;
    const runtime::BoundProgram& bound_;
    const Shader& shader_;
    const runtime::InstanceState& instance_ = run_.site.instance;
    const runtime::Effect& effect_ = *instance_.effect;
    Queue& queue_ = run_.executor.queue();
    Table table_;
    Pointer constants_;
    std::size_t constant_count_ = at::reported_words;
};

}  // namespace

bool needs(const runtime::Routine& routine, const Shader& shader, Place place) {
    // A loop that the linker has dropped still runs in the shader, and might not end on zeros.
    if (shader.has_loops) return std::ranges::count(routine.bound->places, place) > 0;
    return std::ranges::count(routine.streams, place) > 0;
}

void Run::dispatch(const runtime::Routine& routine, Kernel& kernel) const {
    if (!kernel.pipeline) kernel.pipeline = executor.queue().make_pipeline(kernel.shader.glsl);
    interfaces.begin_run();
    executor.queue().dispatch(kernel.pipeline, TableWriter(*this, routine, kernel.shader).write(), groups);
    if (routine.kills) particles.expect_deaths();
    if (kernel.shader.has_loops) particles.expect_news();
    interfaces.finish_run();
}

std::string why_not(const runtime::Routine& routine, const Kernel& kernel) {
    const auto is_per_particle = [&](const Shader::Site& site) {
        if (site.handle.kind != Source::Kind::Place) return false;
        const Place::Kind kind = routine.bound->places[site.handle.number].kind;
        return kind != Place::Kind::Constant && kind != Place::Kind::State;
    };
    if (!kernel.shader.why_not.empty()) return kernel.shader.why_not;
    return std::ranges::any_of(kernel.shader.sites, is_per_particle) ? "keeps a data interface in an attribute" : "";
}

}  // namespace dfx::gpu
