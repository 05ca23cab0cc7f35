#pragma once

// What the checks share. They walk the tree by hand, as clang's matchers and visitors take minutes to compile.

#include "checks.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace oecs::lint {

using Statements = std::vector<const clang::Stmt*>;

/// A function that runs as part of a system: the system itself, or a helper that it reaches.
struct Code {
    const clang::FunctionDecl* function;
    const clang::FunctionDecl* system;
    Statements statements;
};

/// What a translation unit holds outside its libraries.
struct Program {
    explicit Program(const clang::ASTContext& context);

    std::vector<const clang::CXXRecordDecl*> records;
    /// What behaviours reach on their usual paths: not in a `throw`, nor in the initialiser of a static variable.
    std::vector<Code> ticks;
    /// What all systems reach, behaviours among them.
    std::vector<Code> systems;
};

/// Gathers findings.
class Report {
public:
    explicit Report(clang::ASTContext& context);

    [[nodiscard]] bool wants(Check check) const;
    /// Null if it is suppressed or its line has one already. The pointer lasts until the next call.
    Finding* add(Check check, clang::SourceLocation place, std::string message, const Code* within = nullptr);

    std::vector<Finding> findings;

private:
    void read_settings(const std::string& file, llvm::StringRef text);

    clang::ASTContext& context_;
    std::array<Severity, check_codes.size()> severities_{Severity::Error, Severity::Error, Severity::Error,
                                                         Severity::Warning, Severity::Off};
    std::set<std::tuple<Check, clang::FileID, unsigned>> lines_;
};

void check_allocations(const Program& program, Report& report);
void check_blocking(const Program& program, Report& report);
void check_managed(const Program& program, Report& report);

/// All statements and expressions of a function and of the lambdas that it runs, each before its parts.
[[nodiscard]] Statements statements_of(const clang::FunctionDecl& function, bool usual_paths_only = false);
/// The definitions of a class's methods of this name, or of its call operators if it is empty; of a template, its
/// instances.
[[nodiscard]] std::vector<const clang::FunctionDecl*> methods_of(const clang::CXXRecordDecl& record,
                                                                 llvm::StringRef name);

/// Whether it belongs to oecs, the standard library or a system header.
[[nodiscard]] bool is_library(const clang::Decl& declaration);
/// Whether it lies, at any depth, in the outermost namespace of this name.
[[nodiscard]] bool is_within(const clang::Decl& declaration, llvm::StringRef space);
/// Empty for an operator, a constructor or null.
[[nodiscard]] llvm::StringRef name_of(const clang::NamedDecl* declaration);
/// Whether `name` is one of `names`, which spaces separate.
[[nodiscard]] bool is_among(llvm::StringRef name, llvm::StringRef names);
/// The class that a type is or refers to, or null.
[[nodiscard]] const clang::CXXRecordDecl* record_of(clang::QualType type);
/// The name of that class if it is the standard library's.
[[nodiscard]] llvm::StringRef std_name(clang::QualType type);
/// A template argument of that class, or a null type.
[[nodiscard]] clang::QualType type_argument(clang::QualType type, unsigned index);
/// The object of a call of a method or member operator, or null.
[[nodiscard]] const clang::Expr* object_of(const clang::CallExpr& call);
/// The variable that an expression names, or null.
[[nodiscard]] const clang::ValueDecl* variable_of(const clang::Expr* expression);

/// The function of this name that a describing macro has written for the class, or null.
[[nodiscard]] const clang::FunctionDecl* description_of(const clang::CXXRecordDecl& record, llvm::StringRef name);
/// `Component`, `System` and so on; empty if it is not described.
[[nodiscard]] llvm::StringRef role_of(const clang::CXXRecordDecl& record);
[[nodiscard]] bool is_behaviour(const clang::CXXRecordDecl& record);

} // namespace oecs::lint
