// One text for a lane of a GPU and for the vectors of a CPU. A *gang* is the GANG items that run
// in step: one, except on the CPU in a program that defines BUILD_IN_GANGS.
//
//   Real, Whole, Truth        a float, an int and a bool for each member. Plain ones are the same
//                             for all members, and only they may decide an `if` or a loop.
//   asReal, toWhole           convert; bitsOf and realOf keep the bits
//   ANY(truth), CHOOSE(truth, a, b)   CHOOSE takes structs of those types too
//   gangFrom(first)           first, first + 1 and so on
//   AT(array, index)          reads an element for each member
//   FOUR_AT(array, index, offset)     reads a Four of floats, from a plain offset beyond each index
//   LOAD_GANG(element), STORE_GANG(element, truth, value)    the elements from that one on
//   FETCH_AHEAD(element)      a hint to the CPU's cache; the element need not exist
//   FOR_EACH_GANG(first, count)       as FOR_EACH_ITEM, for a count that is a multiple of 16
//   FOR_EACH_MEMBER(k, truth)         runs the next statement for each member that is true, in
//                                     which MEMBER(value, k) is plain
//   FIRST_OF(truth, value)            of the first member that is true
//   BY_DISTINCT(result, name, wholes, expression)    gives each member the expression's value with
//                                     a plain `name` equal to its whole. Quick if few differ.
//
// Members that have nothing to do run along, so every index must be valid for all of them.
#pragma once

#if defined(ON_CPU) && defined(BUILD_IN_GANGS)
#include <backends/cpu/gang_vectors.h> // in <>, so that OpenCL's text leaves it out
#else

typedef float Real;
typedef int Whole;
typedef bool Truth;

typedef struct {
    Real at[4];
} Four;

FUNCTION Four fourOf(Real a, Real b, Real c, Real d)
{
    const Four four = {{a, b, c, d}};
    return four;
}

#ifndef ON_OPENGL
#define asReal(x) ((float)(x))
#define toWhole(x) ((int)(x))
#define bitsOf(x) ((int)floatBits(x))
#define realOf(bits) bitsToFloat((uint)(bits))
#define isNan(x) ((x) != (x))
#endif

#define GANG 1
#define ANY(truth) (truth)
#define CHOOSE(truth, a, b) ((truth) ? (a) : (b))
#define gangFrom(first) (first)
#define AT(array, index) array[index]
#define FOUR_AT(array, i, k)                                                                       \
    fourOf(array[(i) + (k)], array[(i) + (k) + 1], array[(i) + (k) + 2], array[(i) + (k) + 3])
#define FETCH_AHEAD(element)
#define LOAD_GANG(element) (element)
#define STORE_GANG(element, truth, value)                                                          \
    if (truth)                                                                                     \
    element = (value)
#define FOR_EACH_GANG(first, count)                                                                \
    for (int first = toWhole(GROUP * LANES + LANE), once = 1; once != 0 && first < (count);        \
         once = 0)
#define FOR_EACH_MEMBER(k, truth) if (truth)
#define MEMBER(value, k) (value)
#define FIRST_OF(truth, value) (value)
#define BY_DISTINCT(result, name, wholes, expression)                                              \
    {                                                                                              \
        const int name = wholes;                                                                   \
        result = expression;                                                                       \
    }

#endif
