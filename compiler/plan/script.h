#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "compiler/plan/types.h"
#include "compiler/syntax/hlsl_tree.h"

namespace dfx {

class Module;

/// The root followed by the name, such as "/Game/FX/Sparks"; or nothing, and a diagnostic with the given code.
[[nodiscard]] std::optional<std::string> content_path(const syntax::Header& header, Code invalid,
                                                      Diagnostics& diagnostics);
/// The content path in a file's header; empty if the header is wrong, which checking the file reports.
[[nodiscard]] std::string declared_path(const SourceFile& file);

/// A `.dfm` file. Each part of it is read when first asked for, once, whichever thread asks.
class Script {
public:
    /// Finds a library by its content path; null if there is none.
    using FindLibrary = std::function<const Script*(std::string_view path)>;

    struct Parsed {
        syntax::Document document;
        std::deque<EnumType> enums;
        Diagnostics diagnostics;
    };
    struct Body {
        hlsl::Program program;
        Diagnostics diagnostics;
    };

    Script(std::string path, syntax::DocumentKind kind, std::shared_ptr<const SourceFile> file, bool portable,
           FindLibrary find_library);
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;
    ~Script();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] syntax::DocumentKind kind() const { return kind_; }
    [[nodiscard]] const SourceFile& file() const { return *file_; }
    [[nodiscard]] bool is_stock() const { return path_.starts_with("/Niagara/"); }
    [[nodiscard]] bool portable() const { return portable_; }

    [[nodiscard]] const Parsed& parsed() const;
    [[nodiscard]] const Body& body(bool gpu) const;
    [[nodiscard]] const Module& module() const;

private:
    std::string path_;
    syntax::DocumentKind kind_;
    std::shared_ptr<const SourceFile> file_;
    bool portable_;
    FindLibrary find_library_;

    mutable std::once_flag parsed_once_, module_once_;
    mutable std::array<std::once_flag, 2> body_once_;
    mutable std::unique_ptr<Parsed> parsed_;
    mutable std::array<std::unique_ptr<Body>, 2> bodies_;
    mutable std::unique_ptr<Module> module_;
};

}  // namespace dfx
