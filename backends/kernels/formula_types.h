// A formula as its kernel takes it: steps that work on a stack of values.
#pragma once

// NOLINTBEGIN(modernize-use-using): OpenCL C reads this too

enum { FORMULA_STRIP = 256, FORMULA_DEPTH = 24 };

// By how many values they take: none, one, two and three.
enum {
    DO_NUMBER,
    DO_PLANE,
    DO_NEGATE,
    DO_NOT,
    DO_ISNAN,
    DO_ABS,
    DO_SQRT,
    DO_EXP,
    DO_LOG,
    DO_LOG10,
    DO_FLOOR,
    DO_CEIL,
    DO_SIN,
    DO_COS,
    DO_TAN,
    DO_ASIN,
    DO_ACOS,
    DO_ATAN,
    DO_DEGREES,
    DO_RADIANS,
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_POWER,
    DO_MIN,
    DO_MAX,
    DO_HYPOT,
    DO_ATAN2,
    DO_LESS,
    DO_AT_MOST,
    DO_MORE,
    DO_AT_LEAST,
    DO_EQUAL,
    DO_UNEQUAL,
    DO_AND,
    DO_OR,
    DO_IF
};

enum { OVER_TIME_MEAN, OVER_TIME_MIN, OVER_TIME_MAX, OVER_TIME_TREND };
enum { OVER_TIME_PLANES = 5 };

typedef struct {
    int action;
    int plane;
    float number;
} FormulaStep;

// NOLINTEND(modernize-use-using)
