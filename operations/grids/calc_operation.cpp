#include "backends/device.h"
#include "backends/engines/calculation/live_values.h"
#include "core/base/task.h"
#include "operations/operation.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

Result resultOfCalc(const ValueSummary &summary, bool isOneStep = true)
{
    return {"Calculated",
            {{"mean", summary.mean()},
             {"min", summary.lowest},
             {"max", summary.highest},
             {"area_m2", isOneStep ? summary.areaSquareMetres : NAN},
             {"integral", isOneStep ? summary.integral : NAN}}};
}

class CalcOperation : public Operation {
public:
    CalcOperation()
        : Operation(
            {.name = "calc",
             .label = "Formula",
             .summary =
                 "A formula over grids, outlines and time series, on the cells of the first grid.",
             .examples = {resultOfCalc({})}})
    {
        text({"formula", "Formula", "Such as hypot(vx, vy), if(ice, a - b, nan) or time_trend(a)."},
             m_formula)
            .required()
            .operand()
            .validate = [](const QString &text) { Formula(text, {}); };
        Parameter &inputs =
            series({"inputs", "Inputs", "Grids, and vectors, which are 1 inside and 0 outside."},
                   m_inputs);
        inputs.operand().alsoTaking("vectors");
        inputs.isRequired = inputs.isSeveral = inputs.isNamed = true;
        names({"names", "Names", "Of the inputs, in their order. By default a, b, c and so on."},
              m_names)
            .offered(Offer::NotInCommands);
        text({"title", "Title", "Of the result's legend. By default the formula."}, m_title);
        text({"unit", "Unit", "Of the result, where the inputs do not show it."}, m_unit);
        gridOutput(m_output);
    }

private:
    bool isSmall(const Call &) const override { return true; }

    void check(const Environment &) const override
    {
        static const QRegularExpression word(R"(^(?!(and|or|not)$)[^\W\d]\w*$)",
                                             QRegularExpression::UseUnicodePropertiesOption);
        for (const QString &name : m_names) {
            if (!name.contains(word) || m_names.count(name) > 1)
                throw UsageError(QString("⟦names⟧ are words of letters, digits and _, each used "
                                         "once, and \"%1\" is not.")
                                     .arg(name));
        }
    }

    Result run(Run &run) override
    {
        for (qsizetype i = m_names.size(); m_names.size() < std::ssize(m_inputs); ++i) {
            if (!m_names.contains(inputNameAt(i)))
                m_names << inputNameAt(i);
        }
        m_names.resize(std::ssize(m_inputs));
        const Formula formula(m_formula, m_names);
        std::vector<Quantity> quantities(m_inputs.size());
        std::ranges::transform(m_inputs, quantities.begin(), &GridSeries::quantity);
        Quantity quantity = formula.quantityOf(quantities);
        quantity = {m_title.value_or(m_formula.simplified()), m_unit.value_or(quantity.unit),
                    quantity.coloring};
        Result result = run.environment.isScene && m_output.isEmpty()
                            ? asLayer(formula, quantity, run.task)
                            : inOnePass(formula, quantity, run);
        result.defaults = {{"names", m_names.join(',')}, {"unit", quantity.unit}};
        return result;
    }

    Result asLayer(const Formula &formula, const Quantity &quantity, Task &task) const
    {
        const auto live = std::make_shared<const LiveValues>(formula, m_inputs, quantity, task);
        Result result = live->isSummaryExact()
                            ? resultOfCalc(live->summary(), live->dates().empty())
                            : Result{"Calculated"};
        result.layer = {0, {}, live->valuesAt(0)};
        if (!live->dates().empty())
            result.layer->timeAxis = std::make_shared<TimeAxis>(TimeAxis{
                live->dates(), [live](int step, Task &) { return Data(live->valuesAt(step)); }});
        return result;
    }

    Result inOnePass(const Formula &formula, const Quantity &quantity, Run &run) const
    {
        const Calculation calculation(formula, m_inputs, 0, run.task);
        GridPlan plan = planOfRegion(calculation.grid(), {}, {});
        for (const Time date : calculation.dates())
            plan.layers.push_back(
                {date.toUtcText(), quantity.unit, quantity.title, quantity.coloring, false, date});
        if (plan.layers.empty())
            plan.layers.push_back({"result", quantity.unit, quantity.title, quantity.coloring});

        const Analysis &analysis = run.analysis();
        const ResultSink sink = blocksFor(run.grids(m_output), analysis, plan);
        const std::vector<GridWindow> blocks = calculation.blocks();
        Calculation::Scratch scratch;
        ScratchBuffer rows;
        ValueSummary summary;
        for (const GridWindow &block : blocks) {
            for (std::size_t step = 0; step < plan.layers.size(); ++step) {
                run.task.report("Calculating",
                                double(&block - blocks.data()) / double(blocks.size()));
                const Buffer &values = calculation.compute(analysis, block, int(step), scratch);
                summarize(analysis, plan.grid, block, values, rows, summary);
                if (sink)
                    sink(step, block, values);
            }
        }
        for (const GridSeries &input : m_inputs) {
            if (input.open)
                input.open(0, 0)->warnOfSamples(run.task);
        }
        if (summary.areaSquareMetres == 0)
            run.task.warn("the formula has no value at any cell.");
        return resultOfCalc(summary, plan.layers.size() == 1);
    }

    QString m_formula = "a";
    std::vector<GridSeries> m_inputs;
    QStringList m_names;
    std::optional<QString> m_title;
    std::optional<QString> m_unit;
    QString m_output;
};

} // namespace

OperationMaker calcOperation()
{
    return makeOperation<CalcOperation>;
}

} // namespace tellurion
