#pragma once

#include "operations/operation.h"

/// Operations as parts of a scene.
namespace tellurion {

/// What a recipe gives a parameter, or else that parameter's default.
QString argumentOf(const Recipe &recipe, const QString &parameter);

/// Whether its result is a layer of values.
bool givesGrid(const Recipe &recipe);
/// The top one of a view's results of an operation. May be null.
const Dataset *shownResultOf(const Scene &scene, int view, const QString &operation);

/// The datasets that a recipe's parameter could take: those of its kinds that are not made from the
/// recipe itself.
std::vector<const Dataset *> candidatesFor(const Scene &scene, int recipe,
                                           const Parameter &parameter);

/// Adds a result with the inputs that a user most likely means, and returns its id. `preferred` is
/// the dataset that is selected, if any.
int addRecipe(Scene &scene, const QString &operation, int view, int preferred = 0,
              const Arguments &arguments = {});

/// Sets a scene's settings, and edits its last result of each operation, or else adds one. An input
/// is named by its layer. Throws UsageError.
void apply(Scene &scene, int view, const Assignments &assignments);

/// A recipe with all that its answer depends on, and nothing else: equal questions have equal
/// answers.
struct RecipeQuestion {
    /// The inputs that are results have their data in `scene`, if they have any.
    static RecipeQuestion of(const Scene &scene, const Recipe &recipe);

    QString operation; ///< empty if nothing is asked
    Arguments arguments = {};
    QMap<QString, std::vector<Dataset>> inputs = {};
    Settings settings = {};
    QString problem = {}; ///< with an input, which is then the answer

    /// Throws Error for the problem.
    Call call() const;
    bool operator==(const RecipeQuestion &other) const;
};

} // namespace tellurion
