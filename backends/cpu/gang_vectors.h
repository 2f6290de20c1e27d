// The gangs of backends/kernels/gang.h, as one vector of 32-bit elements. A kernel includes it, so
// that all is in that program's own namespace.
#pragma once

#define GANG (2 * VECTOR_WIDTH)

typedef float GangFloats __attribute__((vector_size(4 * GANG)));
typedef int GangInts __attribute__((vector_size(4 * GANG)));
typedef unsigned GangWords __attribute__((vector_size(4 * GANG)));
typedef float FourFloats __attribute__((vector_size(16)));

#define GANG_FRIEND [[maybe_unused, gnu::always_inline]] friend inline
#define FOR_MEMBERS(k)                                                                             \
    UNROLL                                                                                         \
    for (int k = 0; k < GANG; ++k)

// NOLINTBEGIN(google-explicit-constructor)

struct Truth {
    Truth() = default;
    Truth(bool same) : all(GangInts{} - int(same)) {}
    Truth(GangInts all) : all(all) {}

    GANG_FRIEND Truth operator&&(Truth a, Truth b) { return a.all & b.all; }
    GANG_FRIEND Truth operator||(Truth a, Truth b) { return a.all | b.all; }
    GANG_FRIEND Truth operator!=(Truth a, Truth b) { return a.all ^ b.all; }
    GANG_FRIEND Truth operator!(Truth a) { return ~a.all; }

    GangInts all; ///< -1 for true
};

#define GANG_COMPARISON(Type, sign)                                                                \
    GANG_FRIEND Truth operator sign(Type a, Type b)                                                \
    {                                                                                              \
        return a.all sign b.all;                                                                   \
    }
#define GANG_OPERATOR(Type, sign, As)                                                              \
    GANG_FRIEND Type operator sign(Type a, Type b)                                                 \
    {                                                                                              \
        return decltype(a.all)(As(a.all) sign As(b.all));                                          \
    }                                                                                              \
    GANG_FRIEND void operator sign##=(Type &a, Type b)                                             \
    {                                                                                              \
        a = a sign b;                                                                              \
    }
#define GANG_NUMBER(Type, As)                                                                      \
    GANG_COMPARISON(Type, ==)                                                                      \
    GANG_COMPARISON(Type, !=)                                                                      \
    GANG_COMPARISON(Type, <)                                                                       \
    GANG_COMPARISON(Type, <=)                                                                      \
    GANG_COMPARISON(Type, >)                                                                       \
    GANG_COMPARISON(Type, >=)                                                                      \
    GANG_OPERATOR(Type, +, As)                                                                     \
    GANG_OPERATOR(Type, -, As)                                                                     \
    GANG_OPERATOR(Type, *, As)                                                                     \
    GANG_FRIEND Type operator-(Type a)                                                             \
    {                                                                                              \
        return decltype(a.all)(-As(a.all));                                                        \
    }                                                                                              \
    GANG_FRIEND Type min(Type a, Type b)                                                           \
    {                                                                                              \
        return b.all < a.all ? b.all : a.all;                                                      \
    }                                                                                              \
    GANG_FRIEND Type max(Type a, Type b)                                                           \
    {                                                                                              \
        return a.all < b.all ? b.all : a.all;                                                      \
    }

/// Its sums wrap, since those of a member with nothing to do may overflow.
struct Whole {
    Whole() = default;
    Whole(int same) : all(GangInts{} + same) {}
    Whole(float) = delete;
    Whole(GangInts all) : all(all) {}

    GANG_NUMBER(Whole, GangWords)
    GANG_OPERATOR(Whole, &, GangInts)
    GANG_OPERATOR(Whole, |, GangInts)
    GANG_OPERATOR(Whole, <<, GangWords)
    GANG_OPERATOR(Whole, >>, GangInts)
    GANG_OPERATOR(Whole, /, GangInts)
    GANG_OPERATOR(Whole, %, GangInts)

    GangInts all;
};

struct Real {
    Real() = default;
    Real(float same) : all(same - GangFloats{}) {}
    Real(GangFloats all) : all(all) {}

    GANG_NUMBER(Real, GangFloats)
    GANG_OPERATOR(Real, /, GangFloats)

    GANG_FRIEND Real fabs(Real a) { return GangFloats(GangInts(a.all) & 0x7fffffff); }
    GANG_FRIEND Real rsqrt(Real a) { return 1 / sqrt(a); }
    GANG_FRIEND Real ceil(Real a) { return -floor(-a); }

    GANG_FRIEND Real sqrt(Real a)
    {
#if GANG == 16
        return __builtin_ia32_sqrtps512_mask(a.all, a.all, -1, 4);
#elif GANG == 8
        return __builtin_ia32_sqrtps256(a.all);
#else
        return __builtin_ia32_sqrtps(a.all);
#endif
    }

    GANG_FRIEND Real floor(Real a)
    {
#if GANG == 16
        return __builtin_ia32_rndscaleps_mask(a.all, 9, a.all, -1, 4);
#elif GANG == 8
        return __builtin_ia32_roundps256(a.all, 9);
#else
        const auto cut =
            __builtin_convertvector(__builtin_convertvector(a.all, GangInts), GangFloats);
        return fabs(a).all < 0x1p23F ? (cut > a.all ? cut - 1 : cut) : a.all;
#endif
    }

    /// Of a positive number, by the series for atanh, to 1e-7.
    GANG_FRIEND Real log2(Real a)
    {
        constexpr int bitsOfRootOfHalf = 0x3f3504f3;
        const Whole exponent = (Whole(GangInts(a.all)) - bitsOfRootOfHalf) >> 23;
        const Real rest = GangFloats((Whole(GangInts(a.all)) - (exponent << 23)).all);
        const Real t = (rest - 1) / (rest + 1);
        const Real q = t * t;
        return __builtin_convertvector(exponent.all, GangFloats)
               + 2.88539008F * t * (1 + q * (1.0F / 3 + q * (0.2F + q * (1.0F / 7))));
    }

    GANG_FRIEND Real atan2(Real y, Real x)
    {
        for (int k = 0; k < GANG; ++k)
            y.all[k] = atan2f(y.all[k], x.all[k]);
        return y;
    }

    GangFloats all;
};

struct Real3 {
    Real3() = default;
    Real3(Real x, Real y, Real z) : x(x), y(y), z(z) {}
    template<typename Plain>
    Real3(const Plain &same) : x(same.x), y(same.y), z(same.z)
    {
    }

    Real x;
    Real y;
    Real z;
};

// NOLINTEND(google-explicit-constructor)

struct Four {
    Real at[4];
};

FUNCTION float asReal(int plain)
{
    return float(plain);
}
FUNCTION Real asReal(Whole whole)
{
    return __builtin_convertvector(whole.all, GangFloats);
}
FUNCTION int toWhole(long plain)
{
    return int(plain);
}
FUNCTION Whole toWhole(Real real)
{
    return __builtin_convertvector(real.all, GangInts);
}
FUNCTION Whole toWhole(Truth truth)
{
    return -truth.all;
}
FUNCTION Real asReal(Truth truth)
{
    return asReal(toWhole(truth));
}
FUNCTION Whole bitsOf(Real real)
{
    return GangInts(real.all);
}
FUNCTION float realOf(int bits)
{
    return __builtin_bit_cast(float, bits);
}
FUNCTION Real realOf(Whole bits)
{
    return GangFloats(bits.all);
}
FUNCTION Truth isNan(Real real)
{
    return real != real;
}

/// A bit for each member.
FUNCTION unsigned membersOf(Truth truth)
{
#if GANG == 16
    return __builtin_ia32_cvtd2mask512(truth.all);
#elif GANG == 8
    return __builtin_ia32_movmskps256(GangFloats(truth.all));
#else
    return __builtin_ia32_movmskps(GangFloats(truth.all));
#endif
}

FUNCTION Whole gangFrom(int first)
{
    GangInts steps{};
    FOR_MEMBERS (k)
        steps[k] = k;
    return steps + first;
}

FUNCTION Whole ganged(int same)
{
    return same;
}
FUNCTION Real ganged(float same)
{
    return same;
}

template<typename Values>
requires(sizeof(Values) >= sizeof(GangInts)) FUNCTION Values ganged(Values values)
{
    return values;
}

template<typename First, typename Second>
FUNCTION auto chosen(Truth truth, First first, Second second)
{
    using Values = decltype(true ? ganged(first) : second);
    constexpr int count = sizeof(Values) / sizeof(GangInts);
    struct Parts {
        GangInts at[count];
    };
    const auto a = __builtin_bit_cast(Parts, Values(first));
    auto b = __builtin_bit_cast(Parts, Values(second));
    UNROLL
    for (int i = 0; i < count; ++i)
        b.at[i] = truth.all < 0 ? a.at[i] : b.at[i];
    return __builtin_bit_cast(Values, b);
}

template<typename Number>
FUNCTION auto gathered(const Number *array, Whole index)
{
    auto values = ganged(Number());
    FOR_MEMBERS (k)
        values.all[k] = array[index.all[k]];
    return values;
}

/// In each four, two elements from `First` on, of the two vectors in turn.
template<int First>
FUNCTION GangFloats zipped(GangFloats a, GangFloats b)
{
    return [&]<int... K>(std::integer_sequence<int, K...>)
    {
        return __builtin_shufflevector(a, b, ((K & ~3) + First + (K >> 1 & 1) + (K & 1) * GANG)...);
    }
    (std::make_integer_sequence<int, GANG>());
}

/// One load for each member and a transposition, which is far quicker than four gathers.
FUNCTION Four foursGathered(const float *array, Whole index, int offset)
{
    array += offset;
    if (const float *same = array + index.all[0]; membersOf(index != index.all[0]) == 0)
        return {{same[0], same[1], same[2], same[3]}};
    const auto load = [&](int k) {
        FourFloats four;
        __builtin_memcpy(&four, array + index.all[k], sizeof four);
        return four;
    };
    GangFloats rows[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
#if GANG == 16
        rows[k] = __builtin_ia32_ps512_ps(load(k));
        rows[k] = __builtin_ia32_insertf32x4_mask(rows[k], load(k + 4), 1, rows[k], -1);
        rows[k] = __builtin_ia32_insertf32x4_mask(rows[k], load(k + 8), 2, rows[k], -1);
        rows[k] = __builtin_ia32_insertf32x4_mask(rows[k], load(k + 12), 3, rows[k], -1);
#elif GANG == 8
        rows[k] =
            __builtin_ia32_vinsertf128_ps256(__builtin_ia32_ps256_ps(load(k)), load(k + 4), 1);
#else
        rows[k] = load(k);
#endif
    }
    const GangFloats low[2] = {zipped<0>(rows[0], rows[2]), zipped<0>(rows[1], rows[3])};
    const GangFloats high[2] = {zipped<2>(rows[0], rows[2]), zipped<2>(rows[1], rows[3])};
    return {{zipped<0>(low[0], low[1]), zipped<2>(low[0], low[1]), zipped<0>(high[0], high[1]),
             zipped<2>(high[0], high[1])}};
}

template<typename Number>
FUNCTION auto loadedFrom(const Number &first)
{
    auto values = ganged(Number());
    __builtin_memcpy(&values.all, &first, sizeof values);
    return values;
}

template<typename Number, typename Values>
FUNCTION void storeFrom(Number &first, Truth truth, Values values)
{
    decltype(ganged(first)) all = values;
    if (membersOf(!truth) != 0)
        all = chosen(truth, all, loadedFrom(first));
    __builtin_memcpy(&first, &all, sizeof all);
}

#define ANY(truth) (membersOf(truth) != 0)
#define CHOOSE chosen
#define AT gathered
#define FOUR_AT foursGathered
#define FETCH_AHEAD(element) __builtin_prefetch(&(element))
#define LOAD_GANG loadedFrom
#define STORE_GANG storeFrom
#define FOR_EACH_GANG(first, count)                                                                \
    for (int first = int(GROUP * cpuGroup.items), end = min(first + int(cpuGroup.items), (count)); \
         first < end; first += GANG)
#define FOR_EACH_MEMBER(k, truth)                                                                  \
    for (unsigned k##s = membersOf(truth), k; k##s != 0 && (k = __builtin_ctz(k##s), true);        \
         k##s &= k##s - 1)
#define MEMBER(value, k) (value).all[k]
#define FIRST_OF(truth, value) MEMBER(value, __builtin_ctz(membersOf(truth)))
#define BY_DISTINCT(result, name, wholes, expression)                                              \
    {                                                                                              \
        const Whole keys = wholes;                                                                 \
        for (unsigned waiting = (1U << GANG) - 1; waiting != 0;) {                                 \
            const int name = keys.all[__builtin_ctz(waiting)];                                     \
            const decltype(result) found = expression;                                             \
            result = (waiting & 1) != 0 ? found : chosen(keys == name, found, result);             \
            waiting &= ~membersOf(keys == name);                                                   \
        }                                                                                          \
    }
