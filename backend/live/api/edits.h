#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "compiler/syntax/parser.h"

namespace dfx::live {

/// Says which emitter, stack, statement or parameter an edit asked for in vain.
class NotFound : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A decompiled system. Each edit returns a new text, which the compiler has yet to judge.
class SystemText {
public:
    explicit SystemText(std::string text);

    [[nodiscard]] std::string_view text() const { return file_->text(); }

    /// Adds a section or an emitter to the system, or a section to the named emitter. A repeated section adds to the
    /// earlier one.
    [[nodiscard]] std::string with_section(std::string_view emitter, std::string_view section) const;
    [[nodiscard]] std::string without_emitter(std::string_view emitter) const;
    [[nodiscard]] std::string with_parameter(std::string_view declaration) const;
    [[nodiscard]] std::string without_parameter(std::string_view name) const;

    /// An empty `emitter` is the system, and an empty `before` the end of the stack.
    [[nodiscard]] std::string with_statement(std::string_view emitter, std::string_view stack,
                                             std::string_view statement, std::string_view before) const;
    [[nodiscard]] std::string without_statement(std::string_view emitter, std::string_view stack,
                                                std::string_view name) const;

private:
    [[nodiscard]] const syntax::EmitterBlock& block(std::string_view emitter) const;
    /// The start of the named statement, or of the stack's closing brace if the name is empty. Nothing if there is no
    /// such stack.
    [[nodiscard]] std::optional<std::size_t> find_statement(std::string_view emitter, std::string_view stack,
                                                            std::string_view name) const;
    [[nodiscard]] std::string without_item(std::size_t start) const;

    std::shared_ptr<const SourceFile> file_;
    syntax::Document document_;
};

}  // namespace dfx::live
