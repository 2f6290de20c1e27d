#pragma once

#include "core/base/large_memory.h"
#include "core/base/task.h"
#include "nanobind/stl/variant.h"
#include "operations/operation.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

/// pytellurion._native: the operations with plain arguments and results. It touches no Python
/// object while it works. python/pytellurion/_native.pyi declares it, and the rest of that package
/// is what users call.
namespace tellurion::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Texts = std::map<QString, QString>;

/// Becomes a NumPy array over the same memory.
struct Array {
    template<typename Value>
    static Array over(std::shared_ptr<const void> owner, const Value *data,
                      std::vector<std::size_t> shape)
    {
        return {std::move(owner), data, std::move(shape), nb::dtype<Value>()};
    }

    template<typename Value>
    static Array of(std::vector<Value> values, std::vector<std::size_t> shape = {})
    {
        const auto kept = std::make_shared<std::vector<Value>>(std::move(values));
        return over(kept, kept->data(), shape.empty() ? std::vector{kept->size()} : shape);
    }

    std::shared_ptr<const void> owner;
    const void *data = nullptr;
    std::vector<std::size_t> shape;
    nb::dlpack::dtype type;
};

using Columns = std::vector<std::pair<std::string, Array>>;

/// Gives names by number, when they are asked for.
struct Names {
    std::function<QString(std::int64_t)> of;
};

/// A FILE argument, its overrides, its layer's settings, and whether it is strict.
using FileArgument = std::tuple<QString, Texts, Texts, bool>;
using InputArgument = std::variant<OpenedFiles, FileArgument>;

FileRequest requestOf(const FileArgument &argument);
std::vector<Input> inputsOf(const std::vector<InputArgument> &arguments);
/// Throws UsageError.
Assignments assignmentsOf(const Texts &texts);

void bindData(nb::module_ &module);
void bindBodies(nb::module_ &module);
void bindOperations(nb::module_ &module);
void bindPictures(nb::module_ &module);

/// How a type crosses to Python and back: as `Plain`, which nanobind knows.
template<typename Type>
struct Crossing;

template<>
struct Crossing<QString> {
    using Plain = std::string;
    static QString from(const Plain &text) { return QString::fromStdString(text); }
    static Plain to(const QString &text) { return text.toStdString(); }
};

template<>
struct Crossing<QStringList> {
    using Plain = std::vector<QString>;
    static QStringList from(const Plain &texts) { return {texts.begin(), texts.end()}; }
    static Plain to(const QStringList &texts) { return {texts.begin(), texts.end()}; }
};

/// TDB days from J2000.
template<>
struct Crossing<Time> {
    using Plain = double;
    static Time from(double days) { return Time::fromDays(days); }
    static double to(Time time) { return time.days(); }
};

template<>
struct Crossing<MapPoint> {
    using Plain = std::pair<double, double>;
    static MapPoint from(Plain point) { return {point.first, point.second}; }
};

template<>
struct Crossing<QVariant> {
    using Plain =
        std::variant<std::monostate, bool, std::int64_t, double, QString, std::vector<double>>;
    static Plain to(const QVariant &figure);
};

template<>
struct Crossing<Array> {
    using Plain = nb::ndarray<nb::numpy>;
    static Plain to(const Array &array);
};

} // namespace tellurion::python

// NOLINTBEGIN(readability-identifier-naming): the names are nanobind's.
template<typename Type>
struct nanobind::detail::type_caster<
    Type, std::conditional_t<true, int, typename tellurion::python::Crossing<Type>::Plain>> {
    using Way = tellurion::python::Crossing<Type>;
    using PlainCaster = make_caster<typename Way::Plain>;
    NB_TYPE_CASTER(Type, PlainCaster::Name)

    bool from_python(handle source, std::uint32_t flags, cleanup_list *cleanup) noexcept
    {
        PlainCaster plain;
        if (!plain.from_python(source, flags, cleanup))
            return false;
        value = Way::from(plain.operator cast_t<typename Way::Plain>());
        return true;
    }

    static handle from_cpp(const Type &given, rv_policy /*policy*/, cleanup_list *cleanup) noexcept
    {
        return PlainCaster::from_cpp(Way::to(given), rv_policy::automatic, cleanup);
    }
};
// NOLINTEND(readability-identifier-naming)
