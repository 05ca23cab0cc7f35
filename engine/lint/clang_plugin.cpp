// The checks as a plugin of clang itself, which is the only kind that clangd runs.

#include "checks.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <cstdlib>

namespace oecs::lint {

namespace {

using namespace clang;

class Consumer : public ASTConsumer {
public:
    void HandleTranslationUnit(ASTContext& context) override {
        DiagnosticsEngine& diagnostics = context.getDiagnostics();
        for (const Finding& finding : run_checks(context)) {
            const auto level =
                finding.severity == Severity::Error ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
            diagnostics.Report(finding.place, diagnostics.getCustomDiagID(level, "%0 [oecs-%1]"))
                << finding.message << check_codes[static_cast<std::size_t>(finding.check)]
                << llvm::ArrayRef<FixItHint>{finding.fixes};
            if (finding.note_place.isValid()) {
                diagnostics.Report(finding.note_place, diagnostics.getCustomDiagID(DiagnosticsEngine::Note, "%0"))
                    << finding.note;
            }
        }
    }
};

class Action : public PluginASTAction {
public:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/, StringRef /*file*/) override {
        return std::make_unique<Consumer>();
    }
    bool ParseArgs(const CompilerInstance& /*compiler*/, const std::vector<std::string>& /*arguments*/) override {
        return true;
    }
    ActionType getActionType() override { return AddAfterMainAction; }
};

const FrontendPluginRegistry::Add<Action> registration{"oecs", "Checks of gameplay code"};

// oecs-clangd preloads this library. The compilers that clangd starts lack clang's symbols, and could not load it.
[[gnu::constructor]] void spare_child_processes() {
    if (const char* preloaded = std::getenv("LD_PRELOAD");
        preloaded != nullptr && StringRef{preloaded} == "liboecs_clang.so") {
        unsetenv("LD_PRELOAD");
    }
}

} // namespace

} // namespace oecs::lint
