#pragma once

#include "core/base/share.h"
#include "core/measure/grid_series.h"
#include "core/measure/grid_windows.h"
#include "core/measure/profile.h"
#include "operations/open.h"
#include <deque>

namespace tellurion {

/// Values of parameters as text, by name.
using Arguments = QMap<QString, QString>;

/// Of operations, by the name of the parameter.
using Inputs = QMap<QString, std::vector<Input>>;

/// One parameter of an operation. Its key is its bare name: "target_height".
struct Parameter : SettingSpec {
    /// Where the commands, Python and the window offer it.
    enum class Offer { Everywhere, NotInCommands, NotInWindow, OnlyInCommands };

    QString flag = {};      ///< if that is not its name
    QString valueName = {}; ///< in help, if its kind does not say enough
    Offer offer = Offer::Everywhere;
    bool isRequired = false;
    bool isRequiredInScene = true;   ///< if it is required at all
    bool isPositional = false;       ///< in Python
    bool isVariadic = false;         ///< in Python
    bool hasDefaultInPython = false; ///< although commands require it
    bool isOperand = false;          ///< commands take its files from among their FILE arguments
    bool isSeveral = false;          ///< it takes any number of files
    /// It takes all steps of a time axis, and opens its files itself.
    bool isSeries = false;
    bool isNamed = false; ///< its files are NAME=FILE, and the parameter `names` lists those names
    /// Throws UsageError for text that can never do. A form then takes it as it is typed.
    std::function<void(const QString &)> validate = {};
    /// In a scene, a date that is not given is so many days after the clock's midnight.
    std::optional<double> daysAfterClock = {};
    /// Another parameter without which it means nothing: "inside", or "derive sky-view".
    QString needs = {};
    QStringList takes = {};       ///< the kinds of data that it accepts
    QStringList suffixes = {};    ///< of a path that is written
    bool mayReplaceInput = false; ///< the operation itself then decides when

    /// These put what was given into the operation's request.
    std::function<void(const SettingValue &)> assign = {};
    std::function<void(std::span<const Input>, Task &)> open = {};

    QString name() const { return key; }
    bool isInWindow() const { return offer == Offer::Everywhere || offer == Offer::NotInCommands; }
    bool isOutput() const { return !suffixes.isEmpty(); }
    /// Whether what it needs is among these.
    bool applies(const Arguments &arguments, const QStringList &inputs) const;
    /// Empty for text that leaves an optional one at its default. Throws UsageError.
    std::optional<SettingValue> valueOf(const QString &text) const;

    /// It is then positional too.
    Parameter &required() { return isRequired = true, positional(); }
    Parameter &positional() { return isPositional = true, *this; }
    Parameter &operand() { return isOperand = true, *this; }
    Parameter &offered(Offer where) { return offer = where, *this; }
    Parameter &spelled(const QString &asFlag) { return flag = asFlag, *this; }
    Parameter &shownAs(const QString &value) { return valueName = value, *this; }
    Parameter &needing(const QString &other) { return needs = other, *this; }
    Parameter &orClock(double days = 0) { return daysAfterClock = days, *this; }
    Parameter &alsoTaking(const QString &kindOfData) { return takes << kindOfData, *this; }
};

/// Binds parameters to the members of a request. What a member holds now is its default.
class Parameters {
public:
    /// The name, the label in a form, and the help.
    struct Words {
        const char *name;
        const char *label;
        const char *help;
    };

    Parameters() = default;
    Parameters(const Parameters &) = delete;
    Parameters &operator=(const Parameters &) = delete;

    const std::deque<Parameter> &parameters() const { return m_parameters; }
    /// Null if there is none.
    const Parameter *parameter(const QString &name) const;

protected:
    using Kind = SettingSpec::Kind;
    using Offer = Parameter::Offer;
    using TerrainPointer = std::shared_ptr<const Terrain>;

    ~Parameters() = default;

    /// A member of any of these may be optional.
    Parameter &number(Words words, auto &member, const char *unit, Interval range)
    {
        const bool isWhole = std::is_integral_v<decltype(plain(member))>;
        return bind<double>(declare(words, isWhole ? Kind::Whole : Kind::Number, unit, range),
                            member);
    }
    Parameter &duration(Words words, auto &days)
    {
        return bind<double>(declare(words, Kind::Duration, "d", {1e-6, 1e6}), days);
    }
    Parameter &text(Words words, auto &member)
    {
        return bind<QString>(declare(words, Kind::Text), member);
    }
    Parameter &names(Words words, auto &member)
    {
        return bind<QStringList>(declare(words, Kind::Names), member);
    }
    Parameter &date(Words words, auto &member)
    {
        return withoutDefault(bind<Time>(declare(words, Kind::Date), member));
    }
    Parameter &point(Words words, auto &member)
    {
        return withoutDefault(bind<MapPoint>(declare(words, Kind::Point), member));
    }
    Parameter &toggle(Words words, bool &member)
    {
        return bind<bool>(declare(words, Kind::Switch), member);
    }
    /// `member` is an enum of the choices.
    template<typename Enum>
    Parameter &choice(Words words, Enum &member, const QStringList &choices)
    {
        Parameter &declared = declare(words, Kind::Choice);
        declared.choices = choices;
        declared.defaultValue = choices.at(int(member));
        declared.assign = [&member](const SettingValue &value) {
            member = Enum(std::get<Word>(value).index);
        };
        return declared;
    }

    Parameter &region(std::optional<MapRegion> &member);
    Parameter &eyeHeight(double &metres, double highest = 1e5);
    Parameter &part(Share &member);
    Parameter &line(Words words, ProfileLine &member, std::shared_ptr<const Vectors> &orVectors);
    /// A path that is read, which no output may replace.
    Parameter &file(Words words, QString &path);
    /// "-" is standard output, if "csv" is the first suffix.
    Parameter &output(Words words, QString &path, const QStringList &suffixes);
    Parameter &gridOutput(QString &path);

    /// The first operand, which is required.
    Parameter &terrain(TerrainPointer &member);
    /// Coarser terrains round it. In a scene they are found if none is given.
    Parameter &far(std::vector<TerrainPointer> &member);
    Parameter &vectors(Words words, std::shared_ptr<const Vectors> &member);
    /// Each file gives one dataset, of one of the kinds in `takes`.
    Parameter &datasets(Words words, const QStringList &takes, std::vector<Dataset> &member);
    /// Grids for one pass, of any kind of number.
    Parameter &series(Words words, std::vector<GridSeries> &member);
    /// All bodies of some operands, with their settings. In a scene they are the scene's.
    Parameter &bodies(OpenedBodies &member, const char *help = "Files of bodies.");
    /// Operands that the operation opens itself.
    Parameter &files(Words words, std::vector<Input> &member);

    /// The dataset that a parameter was given last.
    const Dataset &inputOf(const QString &parameter) const { return m_inputs.at(parameter); }

    /// What was set for this run.
    Assignments m_assignments;
    QStringList m_filesOfSeries;

private:
    template<typename Value>
    static Value plain(const std::optional<Value> &);
    template<typename Value>
    static Value plain(const Value &);

    template<typename Held, typename Member>
    static Parameter &bind(Parameter &declared, Member &member)
    {
        using Plain = decltype(plain(member));
        if (const std::optional<Plain> held = member)
            declared.defaultValue = declared.print(Held(*held));
        declared.assign = [&member](const SettingValue &value) {
            member = Plain(std::get<Held>(value));
        };
        return declared;
    }
    static Parameter &withoutDefault(Parameter &declared)
    {
        return declared.defaultValue.clear(), declared;
    }

    Parameter &declare(Words words, Kind kind, const char *unit = "", Interval range = {});
    Parameter &declareData(Words words, const QStringList &takes,
                           std::function<void(const Dataset &)> take);

    std::deque<Parameter> m_parameters;
    std::map<QString, Dataset> m_inputs;
    bool m_keepsDuplicates = false;
};

} // namespace tellurion
